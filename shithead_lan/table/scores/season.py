"""The games that count at a table: a pure function of the results held and the host's lobby.

Peers who follow one lobby exchange just the results that `is_shared` picks under it. So they come
to the same games, even if one of them also holds results that the others would not take.
"""

import hashlib
from collections import Counter
from collections.abc import Iterable

from shithead_lan.table.scores import matches
from shithead_lan.table.scores.scored_game import ScoredGame, one_for_each_game
from shithead_lan.table.wire.messages import RESULTS_A_TABLE, Lobby, Match, Start


class Season:
    """Every list of games here is oldest first, and none ever changes.

    Attributes:
        shared: The signed results that travel, rival outcomes of one game included.
        digest: Their hash, or None if there are none.
        games: The counted games between two or more peers, on any evening.
        tonight: Those of this evening or, until the host has had company, its practice games.
        unconfirmed: How many of tonight's games ended with no majority, or with two equal ones.
        match_games: The games of the lobby's match.
    """

    def __init__(self, held: Iterable[ScoredGame], lobby: Lobby) -> None:
        self.lobby = lobby
        relevant = [g for g in held if g.signed is None or is_shared(g.signed.start, lobby)]
        signed = sorted((g for g in relevant if g.signed), key=lambda game: game.order)
        self.shared = {game.fingerprint: game for game in _within_limit(signed, lobby)}
        self.digest = _digest(self.shared) if self.shared else None

        unsigned = [game for game in relevant if game.signed is None]
        believed = one_for_each_game([*unsigned, *self.shared.values()])
        counted = [game for game in believed if game.counts]
        self.games = tuple(game for game in counted if not game.practice)
        self.tonight = tuple(game for game in self.games if game.evening == lobby.evening)
        if not self.tonight and len(lobby.heirs) == 1:
            self.tonight = tuple(g for g in counted if g.practice and g.evening == lobby.evening)
        doubted = [game for game in believed if not game.confirmed]
        self.unconfirmed = len([game for game in doubted if game.result.time >= lobby.evening])
        self.match_games = matches.games_of(lobby.match, counted) if lobby.match else ()

    @property
    def is_match_over(self) -> bool:
        return self.lobby.match is not None and len(self.match_games) >= self.lobby.match.length

    @property
    def missing_from_match(self) -> tuple[str, ...]:
        """The keys of the roster that have no seat, if the match cannot go on without them."""
        match = self.lobby.match
        seated = [member.key for member in self.lobby.members if member.seats]
        if match is None or not self.match_games or self.is_match_over:
            return ()
        if matches.has_quorum(match, seated):
            return ()
        return tuple(key for key in match.roster if key not in seated)

    def may_commit_to(self, start: Start) -> bool:
        """Whether a game would count as the lobby says, and would not overfill a match."""
        if (start.evening, start.match) != (self.lobby.evening, self.lobby.match):
            return False
        signed = [game for game in self.match_games if game.signed]
        return start.match is None or len(signed) < start.match.length

    def current_match(self) -> Match | None:
        """The lobby's or, if that is over and the players went on, the one that they began."""
        match = self.lobby.match
        if not (self.is_match_over and self.tonight):
            return match
        latest = self.tonight[-1]
        is_later = latest.order > self.match_games[-1].order
        if is_later and latest.match and matches.has_quorum(latest.match, latest.keys):
            return latest.match
        return match


def is_shared(start: Start, lobby: Lobby) -> bool:
    """Whether the result of a game belongs at the table of this lobby.

    Anybody can make keys, so two of its peers must have been dealt in here. A practice game belongs
    only where its peer is all the table or all the match, so that spectators see the same score.
    """
    if start.table != lobby.table:
        return False
    keys = tuple(peer.key for peer in start.peers)
    if len(keys) > 1:
        return len([key for key in keys if key in lobby.players]) >= 2
    if start.match and start.match == lobby.match and start.match.roster == keys:
        return True
    return start.evening == lobby.evening and lobby.heirs == keys


def _within_limit(signed: list[ScoredGame], lobby: Lobby) -> list[ScoredGame]:
    """At most RESULTS_A_TABLE of these results, in the same order.

    Two keys can sign results without end. So each set of tonight's heirs keeps its own latest
    games in turn, and a flood can push out only games that have the same heirs in them.
    """
    if len(signed) <= RESULTS_A_TABLE:
        return signed
    seen: Counter[frozenset[str]] = Counter()
    turns = []
    for age, game in enumerate(reversed(signed)):
        heirs = frozenset(game.keys).intersection(lobby.heirs)
        seen[heirs] += 1
        turns.append((seen[heirs], age))
    ages = sorted(age for _, age in sorted(turns)[:RESULTS_A_TABLE])
    return [signed[-1 - age] for age in reversed(ages)]


def _digest(fingerprints: Iterable[str]) -> str:
    return hashlib.sha256("".join(sorted(fingerprints)).encode()).hexdigest()
