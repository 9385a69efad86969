"""The host's job: publishing the lobby, seating people, and starting games."""

import secrets
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import msgspec

from shithead_lan.game.cards import FEWEST_SEATS
from shithead_lan.game.rules.decks import check_deal
from shithead_lan.game.rules.parser import BadRules
from shithead_lan.table.effects import Emit, HangUp, Send, StartFailed
from shithead_lan.table.lobby import seating
from shithead_lan.table.lobby.client import LobbyClient
from shithead_lan.table.lobby.game_status import GameStatus
from shithead_lan.table.lobby.membership import has_person
from shithead_lan.table.rate_limit import TokenBucket
from shithead_lan.table.wire import codec
from shithead_lan.table.wire.messages import PLAYERS_A_TABLE, Lobby, Match, Member, Settings, Start

_LOBBY_SECONDS = 5
# How long those who are here but not ready hold a start up, and how long once the host insists.
_SECONDS_FOR_STRAGGLERS = 15
_SECONDS_ONCE_INSISTING = 4
# Far fewer than others will take from a host, however often its guests change their minds.
_RESEATINGS_A_SECOND = 10
_MOST_GAMES_MISSED = 100
_MOST_SECONDS_BETWEEN_CLOCKS = 3 * 60 * 60


@dataclass
class Countdown:
    """A game is to start once all are ready, and at `until` without those who are not."""

    since: float
    until: float
    was_asked_for: bool
    is_final: bool = False


class LobbyHost:
    """Owns the `countdown`, and is the only writer of this peer's lobbies.

    Attributes:
        unix_time: The date and time, as of the latest tick.
    """

    def __init__(self, client: LobbyClient, emit: Emit, now: float, unix_time: float) -> None:
        self._client = client
        self._membership = client.membership
        self._emit = emit
        self._approved: set[str] = set()
        self.unix_time = unix_time
        self.countdown: Countdown | None = None
        self._reseatings = TokenBucket(_RESEATINGS_A_SECOND, _RESEATINGS_A_SECOND, now)
        self._next_lobby = now
        self._has_new_settings = False
        self._misfit: str | None = None

    def publish(self, now: float, lobby: Lobby | None = None, **changes: Any) -> None:
        """Sign and send the lobby with these changes, unless it is the same as a recent one."""
        before = self._lobby
        lobby = msgspec.structs.replace(lobby or before, **changes)
        if lobby == before and self._membership.hosting and now < self._next_lobby:
            return
        self._next_lobby = now + _LOBBY_SECONDS
        lobby = self._client.signed(lobby)
        self._membership.follow(lobby, now)
        self._emit(Send(codec.encode(lobby)))
        for refusal in lobby.refused:
            if refusal not in before.refused:
                self._emit(HangUp(refusal.key, f"it was refused: {refusal.why}"))

    def change_settings(self, settings: Settings, now: float) -> None:
        self._client.readiness.choose(settings)
        if settings != self._lobby.settings:
            self._has_new_settings = True
            self.countdown = None
            self.publish(now, settings=settings)

    def start(self, now: float) -> None:
        """Start once all are ready. Said again, it starts in a moment with those who are."""
        self._client.readiness.choose(self._lobby.settings)
        self._client.readiness.ask_for_game()
        if self.countdown and self.countdown.was_asked_for:
            until = min(self.countdown.until, now + _SECONDS_ONCE_INSISTING)
            self.countdown = Countdown(self.countdown.since, until, True, is_final=True)
        else:
            self.countdown = self._countdown(now, was_asked_for=True)

    def newcomer(self, now: float) -> str | None:
        """The key of the first who is waiting for this host's yes."""
        membership = self._membership
        if not membership.hosting:
            return None
        for key in membership.presences:
            is_answered = key in self._approved or membership.refusal_of(key)
            if membership.needs_approval(key) and membership.is_here(key, now) and not is_answered:
                return key
        return None

    def approve(self, key: str) -> None:
        self._approved.add(key)

    def update(self, games: GameStatus, now: float) -> Start | None:
        """Do whatever is due. Returns the first entry of a game, unsigned, if one starts."""
        if not self._membership.hosting:
            self.countdown = None
            return None
        lobby = seating.reseated(self._membership, games.remaining, self._approved, now)
        if lobby != self._lobby and not self._reseatings.spend(now):
            lobby = self._lobby
        self._forget_a_rematch_with_nobody(lobby)
        is_starting = self.countdown is not None and self.countdown.was_asked_for
        self.publish(
            now,
            lobby,
            game=games.id,
            number=self._number(games),
            starting=is_starting,
            match=lobby.match if games.id else self._client.season.current_match(),
            players=self._players(),
        )
        if games.id:
            return None
        return self._start_if_due(games, now)

    @property
    def _lobby(self) -> Lobby:
        assert self._membership.lobby
        return self._membership.lobby

    def _number(self, games: GameStatus) -> int:
        """How many games have begun tonight. It only labels them, so a guess does no harm."""
        lobby = self._lobby
        if games.id:
            return max(lobby.number, games.begun)
        # The lobby may still name a game that never started.
        begun = max(games.begun, lobby.number - 1 if lobby.game else lobby.number)
        tonight = self._client.season.tonight
        if not tonight or (lobby.last_game and not lobby.match):
            return begun
        return max(begun, min(tonight[-1].result.game, len(tonight) + _MOST_GAMES_MISSED))

    def _players(self, dealt_in: Iterable[str] = ()) -> tuple[str, ...]:
        """A host vouches for those whom it deals in, and for the peers of the results it holds."""
        listed = self._lobby.players
        held = list(self._client.book.players)[-PLAYERS_A_TABLE // 2 :]
        wanted = list(dict.fromkeys([*held, *self._lobby.heirs, *dealt_in]))
        if set(wanted).issubset(listed):
            return listed
        earlier = [key for key in listed if key not in wanted]
        return (*earlier, *wanted)[-PLAYERS_A_TABLE:]

    def _forget_a_rematch_with_nobody(self, lobby: Lobby) -> None:
        """Withdraw the host's wish for a game once the others have gone.

        It would otherwise be dealt in, unasked, with a stranger or with only its own bots.
        """
        if not self._client.me.attended or not lobby.number or lobby.last_game:
            return
        before = {member.key for member in self._lobby.members if member.seats}
        after = {member.key for member in lobby.members if member.seats}
        has_lost_the_rest = after <= {self._client.key} and not before <= after
        if has_lost_the_rest or seating.seat_count(lobby.members) < FEWEST_SEATS:
            self._client.readiness.wants_game = False

    def _countdown(self, now: float, *, was_asked_for: bool) -> Countdown:
        seconds = _SECONDS_FOR_STRAGGLERS
        reading = self._membership.hold_seconds if self._has_new_settings else 0
        return Countdown(now, now + max(seconds, reading), was_asked_for)

    def _start_if_due(self, games: GameStatus, now: float) -> Start | None:
        membership = self._membership
        countdown = self.countdown
        ready = seating.ready_members(membership, games.used_nonces, now)
        if not self._client.readiness.is_willing:  # Its presence may not say so yet.
            ready = [member for member in ready if member.key != membership.key]
        unready = [member for member in membership.members if member.seats and member not in ready]
        was_asked_for = countdown is not None and countdown.was_asked_for
        is_cut_off = membership.connection(now) != "online"
        if not was_asked_for and (is_cut_off or not self._is_due(games, ready, unready)):
            self.countdown = None
            return None
        countdown = countdown or self._countdown(now, was_asked_for=False)
        self.countdown = countdown
        if not countdown.is_final and any(not membership.is_here(m.key, now) for m in unready):
            latest = countdown.since + membership.hold_seconds
            countdown.until = max(countdown.until, min(now + _SECONDS_FOR_STRAGGLERS, latest))
        if unready and now < countdown.until:
            return None
        self.countdown = None
        if seating.seat_count(ready) < FEWEST_SEATS:
            if countdown.was_asked_for:
                self._emit(StartFailed(None))
            return None
        try:
            check_deal(self._lobby.settings.rules, seating.seat_count(ready))
        except BadRules as misfit:
            if countdown.was_asked_for or str(misfit) != self._misfit:
                self._emit(StartFailed(str(misfit)))
            self._misfit = str(misfit)
            return None
        return self._deal_in(ready, now)

    def _is_due(
        self, games: GameStatus, ready: Sequence[Member], unready: Sequence[Member]
    ) -> bool:
        """Whether a game starts with nobody saying so."""
        lobby = self._lobby
        is_willing = self._client.readiness.is_willing
        # A bot that took over when the first game failed to start has nobody to say "start".
        has_taken_over = lobby.heirs[:1] != (self._client.key,)
        waits_for_seats = lobby.starts_at and not has_taken_over
        is_left_to_a_bot = lobby.heirs and not waits_for_seats and not self._client.me.attended
        if lobby.number == 0 and not is_left_to_a_bot:
            return 0 < (lobby.starts_at or 0) <= seating.seat_count(lobby.members)
        if lobby.last_game:
            return is_willing and self._has_games_left(lobby.last_game)
        # One who was dropped may well have walked away, so has no say in a rematch.
        has_a_say = games.finishers if games.finished else lobby.heirs
        if any(member.key in has_a_say for member in unready):
            return False
        return has_person(ready) or (self._client.me.attended and is_willing)

    def _has_games_left(self, last_game: int) -> bool:
        season = self._client.season
        if self._lobby.match is None:
            return self._lobby.number < last_game
        return not (season.is_match_over or season.missing_from_match)

    def _match_for(self, keys: tuple[str, ...]) -> Match | None:
        """The match in progress, or a new one of the same length with these peers as its roster."""
        match = self._lobby.match
        season = self._client.season
        if match is None:
            return None
        # A match that has no game yet, or only practice, is begun again when others sit down.
        has_begun = bool(season.match_games) and len(match.roster) > 1
        if not season.is_match_over and (has_begun or set(keys) == set(match.roster)):
            return match
        return Match(match.length, secrets.token_hex(32), keys)

    def _start_time(self) -> int:
        """The date of a new game: never before the last one's, since games sort by it."""
        tonight = self._client.season.tonight
        latest = tonight[-1].result.time if tonight else 0
        now = int(self.unix_time)
        return latest if now < latest < now + _MOST_SECONDS_BETWEEN_CLOCKS else now

    def _deal_in(self, ready: Sequence[Member], now: float) -> Start:
        lobby = self._lobby
        keys = tuple(member.key for member in ready)
        start = Start(
            protocol=lobby.protocol,
            table=lobby.table,
            number=lobby.number + 1,
            time=self._start_time(),
            settings=lobby.settings,
            peers=tuple(ready),
            nonces=tuple(self._membership.presences[key].nonce for key in keys),
            evening=lobby.evening,
            match=self._match_for(keys),
            author=self._client.key,
        )
        self._has_new_settings = False
        self._misfit = None
        self.publish(
            now,
            number=start.number,
            game=codec.digest(start),
            heirs=seating.heirs(lobby, ready),
            players=self._players(keys),
            match=start.match,
            starting=False,
            declined=(),
        )
        return start
