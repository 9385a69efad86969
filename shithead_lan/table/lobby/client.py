"""Publishes this peer's presence and chat, and checks and relays everybody else's notes."""

import secrets
from dataclasses import dataclass
from typing import TypeAlias, TypeVar

import msgspec

from shithead_lan import limits
from shithead_lan.game.rules.model import Rules
from shithead_lan.table.effects import ChatReceived, Emit, KeyInUse, Send
from shithead_lan.table.lobby.membership import Membership, has_own_seat
from shithead_lan.table.lobby.readiness import ReadinessTracker
from shithead_lan.table.rate_limit import TokenBucket
from shithead_lan.table.scores.book import ScoreBook
from shithead_lan.table.scores.season import Season
from shithead_lan.table.wire import codec
from shithead_lan.table.wire.codec import InvalidMessage, Signer
from shithead_lan.table.wire.messages import Chat, Lobby, Presence, SeatOffer, Start

Note: TypeAlias = Presence | Lobby | Chat
_Note = TypeVar("_Note", Presence, Lobby, Chat)

_PRESENCE_SECONDS = 1
# What is taken from one author in a second. More may come at once, held up on the way.
_NOTES_A_SECOND = {Presence: 10, Lobby: 50, Chat: limits.CHATS_A_SECOND}
_SECONDS_OF_BURST = 3
# Far more notes than a peer signs while a copy of its key takes to answer.
_LEAP = 1000
_LEAP_SECONDS = 15


@dataclass
class LocalPeer:
    """What this peer brings to a table.

    Attributes:
        attended: A person is at the keyboard, with a seat or without.
        is_scripted: A program answers for them, and cannot be asked anything before a first game.
    """

    name: str
    seats: tuple[SeatOffer, ...]
    attended: bool
    is_scripted: bool = False
    addresses: tuple[str, ...] = ()
    port: int = 0
    is_unplugged: bool = False

    @property
    def is_person(self) -> bool:
        return any(seat.bot is None for seat in self.seats)


class LobbyClient:
    """Owns all that this peer's presence says, and the counter of its notes.

    Args:
        wall_clock_ms: Starts the counter, so that it still rises after a restart.
    """

    def __init__(
        self,
        signer: Signer,
        table: str,
        me: LocalPeer,
        membership: Membership,
        book: ScoreBook,
        emit: Emit,
        now: float,
        wall_clock_ms: int,
    ) -> None:
        self.key = signer.key
        self.table = table
        self.me = me
        self.membership = membership
        self.book = book
        self.readiness = ReadinessTracker()
        self.first_count = wall_clock_ms
        self.votes_against: str | None = None
        self.proposal: Rules | None = None
        self._signer = signer
        self._emit = emit
        self._count = wall_clock_ms
        self._nonce = secrets.token_hex(32)
        self._next_presence = now
        self._allowances: dict[tuple[str, type], TokenBucket] = {}
        self._chat_counts: dict[str, int] = {}
        self._copy_seen: tuple[int, float] | None = None

    @property
    def season(self) -> Season:
        assert self.membership.lobby
        return self.book.season(self.membership.lobby)

    def greeting(self) -> list[bytes]:
        membership = self.membership
        notes: list[Lobby | Presence | None] = [membership.lobby]
        # A guest who missed the first deal knows no heirs, and believes only the first host.
        if membership.heirs and membership.heirs[0] != membership.host:
            notes.append(membership.lobbies.get(membership.heirs[0]))
        notes += membership.presences.values()
        return [codec.encode(note) for note in notes if note and note.sig]

    def receive(self, link: str, note: Note, now: float) -> bool:
        """Whether the note was news. Raises InvalidMessage."""
        if note.table != self.table:
            raise InvalidMessage("it belongs to another table")
        if note.author == self.key:
            return self._receive_own(link, note, now)
        if isinstance(note, Chat):
            is_listed = (
                self.membership.member(note.author) and note.author in self.membership.presences
            )
            is_news = bool(is_listed) and note.count > self._chat_counts.get(note.author, -1)
        else:
            is_news = self.membership.is_news(link, note)
        if is_news:
            codec.check_signature(note)
        return is_news and self._take(note, link, now)

    def say(self, text: str, now: float) -> bool:
        """False if this peer is chatting too fast."""
        chat = Chat(table=self.table, count=0, text=text, author=self.key)
        return self._take(self.signed(chat), None, now)

    def announce(
        self, games: tuple[str, ...], now: float, *, busy: bool, leaving: bool = False
    ) -> None:
        """Publish this peer's presence if it has changed or is a second old."""
        me = self.me
        lobby = self.membership.lobby
        held = self.membership.presences.get(self.key)
        if lobby and self.proposal and not self.membership.is_open(self.proposal):
            self.proposal = None
        ready = self._ready(lobby, now) if lobby and not busy else None
        presence = Presence(
            table=self.table,
            count=held.count if held else 0,
            name=me.name,
            seats=me.seats,
            addresses=me.addresses[: limits.ADDRESSES_A_PEER],
            port=me.port,
            host=self.membership.host,
            nonce=self._nonce,
            ready=ready,
            games=games,
            leaving=leaving,
            votes_against=self.votes_against,
            proposal=self.proposal,
            results=self.season.digest if lobby else None,
            author=self.key,
            sig=held.sig if held else "",
        )
        if presence != held or now >= self._next_presence:
            self._next_presence = now + _PRESENCE_SECONDS
            presence = self.signed(presence)
            self.membership.take(presence, now)
            self._emit(Send(codec.encode(presence)))

    def signed(self, note: _Note) -> _Note:
        if isinstance(note, Lobby) and note.sig and note.author == self.key:
            self._count = max(self._count, note.count)
        self._count += 1
        return self._signer.sign(msgspec.structs.replace(note, count=self._count, author=self.key))

    def is_invited_to(self, start: Start) -> bool:
        keys = (peer.key for peer in start.peers)
        return (self.key, self._nonce) in zip(keys, start.nonces, strict=False)

    def has_agreed_to(self, start: Start) -> bool:
        """Whether a game has this peer in it just as it offered to play."""
        mine = self.membership.presences.get(self.key)
        return (
            mine is not None
            and mine.ready == codec.digest(start.settings)
            and start.protocol == limits.PEER_PROTOCOL
            and start.table == self.table
            and self.season.may_commit_to(start)
            and self.is_invited_to(start)
            and (self.key, mine.name, mine.seats) in [(p.key, p.name, p.seats) for p in start.peers]
        )

    def begin_game(self) -> None:
        """What this peer offered and asked for before a game does not carry over to the next."""
        self._nonce = secrets.token_hex(32)
        self.votes_against = None
        self.proposal = None

    def forget_absent(self, keep: tuple[str, ...], now: float) -> None:
        self.membership.forget_absent(keep, now)
        known = self.membership.presences
        self._allowances = {k: v for k, v in self._allowances.items() if k[0] in known}
        self._chat_counts = {k: v for k, v in self._chat_counts.items() if k in known}

    def _ready(self, lobby: Lobby, now: float) -> str | None:
        """The hash of the settings, if this peer wants a game under them."""
        if self.me.is_person and not self.membership.member(self.key):
            return None  # A guest sees the rules only after being let in.
        if self.me.is_person:
            asks = not self.me.is_scripted or lobby.number > 0
            self.readiness.see(lobby.settings, now, asks=asks)
        else:
            self.readiness.choose(lobby.settings)
        is_ready = self.readiness.is_willing and self.readiness.has_read(now)
        return codec.digest(lobby.settings) if is_ready else None

    def _receive_own(self, link: str, note: Note, now: float) -> bool:
        """It is from before a restart, or from another computer with a copy of this key."""
        held = self.membership.presences.get(self.key)
        is_foreign = isinstance(note, Presence) and not (held and note.nonce == held.nonce)
        takes_up_its_job = isinstance(note, Lobby) and self.membership.lobby is None
        is_ahead = note.count > self._count
        if not (is_ahead or takes_up_its_job or (is_foreign and note.count < self.first_count)):
            return False
        codec.check_signature(note)
        if is_foreign:
            # A live copy leaps ahead on hearing this peer. One from the past cannot.
            count, seen_at = self._copy_seen or (note.count, now)
            if is_ahead and note.count >= count + _LEAP and now - seen_at < _LEAP_SECONDS:
                self._emit(KeyInUse())
                return False
            self._copy_seen = (note.count, now)
        if is_ahead:
            self._count = note.count + _LEAP
            self._next_presence = now
        return takes_up_its_job and self._take(note, link, now)

    def _take(self, note: Note, link: str | None, now: float) -> bool:
        rate = _NOTES_A_SECOND[type(note)]
        burst = rate if note.author == self.key else rate * _SECONDS_OF_BURST
        allowance = self._allowances.setdefault(
            (note.author, type(note)), TokenBucket(rate, burst, now)
        )
        if not allowance.spend(now):
            return False
        if isinstance(note, Chat):
            self._chat_counts[note.author] = note.count
            member = self.membership.member(note.author)
            # Somebody with no seat of their own must not pass for a player.
            is_watching = not (member and has_own_seat(member.seats))
            self._emit(ChatReceived(self.membership.name_of(note.author), note.text, is_watching))
        else:
            self.membership.take(note, now)
        self._emit(Send(codec.encode(note), but=link))
        return True
