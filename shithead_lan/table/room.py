"""One peer at one table for a whole evening: the lobby, each game in turn, and the links' manners.

Like `Peer`, it does no I/O. Call `settle` after anything else, and act on what that returns.
"""

from collections.abc import Iterable
from typing import Literal, NamedTuple, TypeAlias

from shithead_lan import limits
from shithead_lan.game.cards import FEWEST_SEATS
from shithead_lan.table import hosting, wire
from shithead_lan.table.allowance import Allowance
from shithead_lan.table.author import Secrets
from shithead_lan.table.foyer import Foyer
from shithead_lan.table.history import ENTRIES_AN_ANSWER
from shithead_lan.table.messages import Chat, Evidence, Lobby, Presence, Start, Vote, Want
from shithead_lan.table.outputs import Advanced, HangUp, Save, Send
from shithead_lan.table.peer import Peer
from shithead_lan.table.scene import Said
from shithead_lan.table.wire import Junk, Signer

# Lines that bring nothing new, beyond the copies that an honest neighbour passes on.
_USELESS_A_SECOND = 100
_USELESS_BURST = 2000
_COST_OF_A_WANT = 10
_COMMIT_SECONDS = 15
_START_ANYWAY_SECONDS = 4


class Began(NamedTuple):
    """With `secrets`, this peer has a seat, and must keep them safe before it sends anything."""

    peer: Peer
    secrets: Secrets | None


class Ended(NamedTuple):
    """`dropped` ends only this peer's part: it goes on watching."""

    peer: Peer
    how: Literal["finished", "never_started", "dropped", "stranded", "left"]


class Closed(NamedTuple):
    why: Literal["done", "deserted", "host_left", "host_lost", "no_seat", "no_room", "removed"]


Output: TypeAlias = Send | HangUp | Save | Advanced | Said | Began | Ended | Closed


class Room:
    def __init__(self, signer: Signer, foyer: Foyer) -> None:
        self.foyer = foyer
        self.gathering = foyer.gathering
        self.game: Peer | None = None
        # The game before stays, to answer whoever is behind or comes back.
        self.previous: Peer | None = None
        self._signer = signer
        self._outbox: list[Output] = []
        self._links: dict[str, Allowance] = {}
        self._seen: str | None = None
        self._began_at = self._ended_at = self._next_want = 0.0
        self._start_by: float | None = None
        self._lobby_may_have_changed = True

    @property
    def is_playing(self) -> bool:
        return self.game is not None and self.game.me is not None

    def is_removed(self, key: str) -> bool:
        """The host has no say over those who are playing."""
        refused = self.foyer.lobby.refused if self.foyer.lobby else ()
        removed = any(no.key == key and no.why == "removed" for no in refused)
        return removed and not (self.game and key in self.game.terms.keys)

    def refusal_for(self, key: str) -> str | None:
        """Why a key may not link to this peer, if it may not."""
        if self.is_removed(key):
            return "the host has removed you from this table"
        if self.gathering.member(key) or (self.game and key in self.game.terms.keys):
            return None
        guests = sum(not self.gathering.member(link) for link in self._links)
        return "too many people are waiting to get in" if guests >= limits.SPECTATORS else None

    def linked(self, link: str, now: float) -> None:
        self._links[link] = Allowance(_USELESS_A_SECOND, _USELESS_BURST, now)
        lines = self.foyer.greeting() + [line for peer in self._peers() for line in peer.greeting()]
        self._outbox += [Send(line, to=link) for line in lines]

    def unlinked(self, link: str) -> None:
        self._links.pop(link, None)

    def receive(self, link: str, line: bytes, now: float) -> None:
        if link not in self._links:
            return
        try:
            message = wire.decode(line)
            if isinstance(message, Presence | Lobby | Chat):
                is_news = self.foyer.receive(link, message, now)
                self._lobby_may_have_changed |= is_news
            elif isinstance(message, Start):
                is_news = self._receive_start(link, message, now)
            else:
                peer = next((p for p in self._peers() if p.terms.id == message.game), None)
                is_news = peer is not None and peer.receive(link, message, now)
            if is_news:
                for allowance in self._links.values():
                    allowance.grant(1)
            elif not self._links[link].spend(now, _COST_OF_A_WANT if type(message) is Want else 1):
                raise Junk("it is flooding the link")
        except Junk:
            self.unlinked(link)
            self._outbox.append(HangUp(link, misbehaved=True))

    def resume(
        self,
        start: Start,
        secrets: Secrets,
        journal: Iterable[Evidence | Vote],
        life: int,
        now: float,
    ) -> None:
        """Raises Junk if the journal is too damaged to go on from."""
        peer = self._begin(start, secrets, now)
        peer.restore(journal, life, now)

    def start_now(self, now: float) -> None:
        """As the host, start once all are ready or, after a moment, with those who are."""
        self.foyer.me.wants_game = True
        self._start_by = now + _START_ANYWAY_SECONDS

    def wake(self, now: float) -> None:
        self._began_at = now
        self.gathering.wake(now)
        for peer in self._peers():
            peer.wake(now)

    def tick(self, now: float) -> None:
        self._lobby_may_have_changed = True
        for peer in self._peers():
            peer.tick(now, self._moved_on(peer, now))
        self.foyer.forget_absent(self.game.terms.keys if self.game else (), now)
        lobby = self.foyer.lobby
        missed = lobby and lobby.game not in (None, self._seen) and not self.is_playing
        if lobby and lobby.game and missed and now >= self._next_want:
            self._next_want = now + 1
            self._outbox.append(Send(wire.encode(Want(lobby.game, ()))))

    def leave(self, now: float) -> list[Output]:
        if self.game:
            self._end("left" if self.is_playing else "never_started", now)
        for peer in self._peers():
            peer.leave()
        self.foyer.announce((), True, now, leaving=True)
        return self._drain()

    def settle(self, now: float) -> list[Output]:
        self._follow_game(now)
        if self._lobby_may_have_changed or self.game is None:
            self._lobby_may_have_changed = False
            self._announce(now)
            self._follow_lobby(now)
            self._announce(now)
        return self._drain()

    def _peers(self) -> list[Peer]:
        return [peer for peer in (self.game, self.previous) if peer]

    def _announce(self, now: float) -> None:
        games = tuple(peer.terms.id for peer in self._peers())
        self.foyer.announce(games, self.game is not None, now)

    def _drain(self) -> list[Output]:
        self._collect()
        outputs, self._outbox = self._outbox, []
        return outputs

    def _collect(self) -> None:
        self._outbox += self.foyer.outbox
        self.foyer.outbox.clear()
        for peer in self._peers():
            # Of spectators, only the host passes the game on: it may be the one link between peers.
            relays = self._signer.key in peer.terms.keys or self.gathering.hosting
            for output in peer.outbox:
                if isinstance(output, Send) and output.asks and output.to in self._links:
                    self._links[output.to].grant(ENTRIES_AN_ANSWER)
                if relays or not isinstance(output, Send) or output.to:
                    self._outbox.append(output)
            peer.outbox.clear()

    def _receive_start(self, link: str, start: Start, now: float) -> bool:
        lobby, name = self.foyer.lobby, wire.digest(start)
        if self.is_playing or not lobby or name != lobby.game or name == self._seen:
            return False
        self._join(start, link, now)
        return True

    def _join(self, start: Start, link: str | None, now: float) -> None:
        self._collect()
        secrets = Secrets.fresh() if self.foyer.has_agreed_to(start) else None
        self._outbox.append(Began(self._begin(start, secrets, now), secrets))
        self._outbox.append(Send(wire.encode(start), but=link))

    def _begin(self, start: Start, secrets: Secrets | None, now: float) -> Peer:
        me = self.foyer.me
        self.game = Peer(start, self._signer, secrets, now, attended=me.is_person)
        self._seen, self._began_at, self._start_by = self.game.terms.id, now, None
        self._lobby_may_have_changed = True
        if secrets or self.gathering.hosting:
            me.wants_game = False
            self.foyer.renew_nonce()
        return self.game

    def _follow_game(self, now: float) -> None:
        game = self.game
        if game is None:
            return
        due = game.ledger.due
        if due is None:
            self._end("finished", now)
        elif game.fate == "dropped":
            game.fate = None
            self._collect()
            self._outbox.append(Ended(game, "dropped"))
        elif due.kind == "commit" and (
            game.attendance.gone or now - self._began_at > _COMMIT_SECONDS
        ):
            self._end("never_started", now)
        elif game.fate == "stranded":
            self._end("stranded" if self.is_playing else "never_started", now)

    def _end(
        self, how: Literal["finished", "never_started", "stranded", "left"], now: float
    ) -> None:
        game, lobby = self.game, self.foyer.lobby
        assert game
        assert lobby
        if how == "finished":
            game.tick(now)
        elif how != "stranded":
            game.leave()
        self._collect()
        self._outbox.append(Ended(game, how))
        self.game, self._ended_at = None, now
        if how == "finished":
            self.previous = game
        if self.gathering.hosting and how != "left":
            played = game.terms.start.number - (how != "finished")
            self.foyer.change_lobby(lobby, now, game=None, number=played)

    def _moved_on(self, peer: Peer, now: float) -> list[int]:
        presences = self.gathering.presences
        return [
            number
            for number in peer.attendance.silent(limits.SILENCE_SECONDS / 2, now)
            if (presence := presences.get(peer.terms.keys[number]))
            and self.gathering.is_here(presence.author, now)
            and peer.terms.id not in presence.games
        ]

    def _follow_lobby(self, now: float) -> None:
        foyer, gathering = self.foyer, self.gathering
        if foyer.lobby is None:
            if not gathering.has_just_arrived(now):
                self._outbox.append(Closed("host_lost"))
            return
        if self.game is None and (why := self._reason_to_close(now)):
            self._outbox.append(why)
            return
        if gathering.hosting:
            playing = self.game.terms.keys if self.game else ()
            foyer.change_lobby(hosting.reseated(gathering, playing, now), now)
            self._start_if_due(now)
        elif not self.is_playing:
            for no in foyer.lobby.refused:
                if no.key == foyer.key and (no.why == "removed" or no.count > foyer.first_count):
                    self._outbox.append(Closed(no.why))

    def _reason_to_close(self, now: float) -> Closed | None:
        foyer, gathering, previous = self.foyer, self.gathering, self.previous
        assert foyer.lobby
        last_game = foyer.lobby.last_game
        lingering = (
            previous and not previous.is_settled and now - self._ended_at < previous.terms.grace
        )
        if previous and last_game and previous.terms.start.number >= last_game:
            return None if lingering else Closed("done")
        host = gathering.settle_host(now)
        if host is None:
            presence = gathering.presences.get(foyer.lobby.author)
            return Closed("host_left" if presence and presence.leaving else "host_lost")
        if host != foyer.key:
            return None
        if not gathering.hosting:
            played = previous.terms.start.number if previous else foyer.lobby.number
            foyer.change_lobby(foyer.lobby, now, game=None, number=played)
        members = hosting.reseated(gathering, (), now).members
        people = any(seat.bot is None for member in members for seat in member.seats)
        bots_alone = not (people or foyer.me.attended) and (
            last_game is None or hosting.seat_count(members) < FEWEST_SEATS
        )
        return Closed("deserted") if previous and bots_alone and not lingering else None

    def _start_if_due(self, now: float) -> None:
        lobby, me = self.foyer.lobby, self.foyer.me
        assert lobby
        if self.game or not me.wants_game or (lobby.last_game and lobby.number >= lobby.last_game):
            return
        is_full = (
            lobby.starts_at is not None and hosting.seat_count(lobby.members) >= lobby.starts_at
        )
        if self._start_by is None and not (lobby.number or is_full):
            return
        impatient = self._start_by is not None and now >= self._start_by
        if start := self.foyer.deal_in(without_the_unready=impatient, now=now):
            self._join(start, None, now)
        elif impatient:
            self._start_by = None
