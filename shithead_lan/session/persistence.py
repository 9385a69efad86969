"""Keeps a session on disk: the journal while a game runs, its record and score, and the table."""

import time
from collections.abc import Callable

import trio

from shithead_lan.errors import Failure
from shithead_lan.game.rules.model import Rules
from shithead_lan.session.model.snapshot import Finished
from shithead_lan.session.scoring.summary import summary_of
from shithead_lan.store import files, saved_rules, tables
from shithead_lan.store.identity import Identity
from shithead_lan.store.journal import Journal, Network, Opening, SavedGame
from shithead_lan.store.records import save_record
from shithead_lan.store.rules_files import load_rules
from shithead_lan.store.scores import read_scores
from shithead_lan.table.log.log import Log
from shithead_lan.table.log.node import Node
from shithead_lan.table.log.outcome import Forfeit
from shithead_lan.table.replica.writer import Secrets
from shithead_lan.table.scores.scored_game import ScoredGame, from_log
from shithead_lan.table.wire.messages import Evidence, Lobby, Member, Start, Vote
from shithead_lan.text import quoted

_SECONDS_TO_READ_RULES = 5


class SessionStore:
    """The core's `Store`, in the data folder.

    Attributes:
        network: Says where this peer and the others can be found again. Offline it gives None.
    """

    def __init__(self, identity: Identity, warn: Callable[[str], None]) -> None:
        self.identity = identity
        self.network: Callable[[], Network | None] = lambda: None
        self._journal: Journal | None = None
        self.scores = read_scores(warn)

    def close(self) -> None:
        if self._journal:
            self._journal.close()

    # The journal and the table

    def begin_journal(
        self, start: Start, secrets: Secrets, lobby: Lobby, bots: tuple[str | None, ...]
    ) -> None:
        number, signer = self.identity
        opening = Opening(
            start.protocol, number, signer.key, secrets, start, lobby, bots, self.network()
        )
        self._journal = Journal.begin(opening)

    def reopen_journal(self, game: SavedGame) -> tuple[list[Evidence | Vote], int]:
        """The journal's messages, and which restart this is."""
        self._journal = Journal(game.path)
        return self._journal.resume()

    def add_to_journal(self, line: bytes, *, sync: bool) -> None:
        assert self._journal
        self._journal.add(line, sync=sync)

    def discard_journal(self) -> None:
        if self._journal:
            self._journal.discard()
            self._journal = None

    def save_table(self, lobby: Lobby, member: Member, bots: tuple[str | None, ...]) -> None:
        network = self.network()
        assert network
        number = self.identity.number
        tables.save_table(
            tables.TableFile(1, number, int(time.time()), lobby, member, bots, network)
        )

    def discard_table(self) -> None:
        tables.discard_table(self.identity.number)

    # Records and scores

    def save_unfinished(self, log: Log, head: Node) -> str:
        return files.shown(save_record(log, head))

    def save_game(self, log: Log, head: Node) -> Finished:
        record = save_record(log, head)
        result = from_log(log, head).result
        return Finished(result, str(record), summary_of(log, head, result))

    def save_score(self, game: ScoredGame) -> None:
        self.scores.add(game)

    def save_forfeit(self, forfeit: Forfeit) -> None:
        self.scores.add_forfeit(forfeit)

    def it_since(self, player: str, *, practice: bool) -> int | None:
        return self.scores.it_since(player, practice=practice)

    # Rules

    async def load_rules(self, source: str) -> Rules:
        with trio.move_on_after(_SECONDS_TO_READ_RULES):
            return await trio.to_thread.run_sync(load_rules, source, abandon_on_cancel=True)
        raise Failure(
            f"{quoted(source, 200)} takes too long to read. Give the path of an ordinary file."
        )

    def save_rules(self, name: str, rules: Rules) -> Rules:
        return saved_rules.save_rules(name, rules)

    def remember_rules(self, rules: Rules) -> None:
        saved_rules.remember_rules(rules)
