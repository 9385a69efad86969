"""One peer at one table for a whole evening: the way in to the peer protocol.

It does no I/O. Tell it of lines, the time and the player's choices, then call `poll_effects` and
act on what that returns. What can be read off it is in its base class, `TableView`.
"""

from collections.abc import Iterable
from typing import Any, TypeAlias

from shithead_lan import limits
from shithead_lan.game.moves import Jump, Move
from shithead_lan.game.rules.model import Rules
from shithead_lan.table.effects import Effect, HangUp, HostChanged, Send, TableClosed
from shithead_lan.table.games import GameEnded, GameManager, GamePhase, GameStarted
from shithead_lan.table.lobby import closing, seating, succession
from shithead_lan.table.lobby.admission import Admission
from shithead_lan.table.lobby.client import LobbyClient, LocalPeer, Note
from shithead_lan.table.lobby.host import LobbyHost
from shithead_lan.table.lobby.membership import Membership
from shithead_lan.table.lobby.version2_lobby import upgraded
from shithead_lan.table.replica.replica import Replica
from shithead_lan.table.replica.sync import ENTRIES_AN_ANSWER
from shithead_lan.table.replica.writer import Secrets
from shithead_lan.table.scores import scored_game
from shithead_lan.table.scores.book import ScoreBook, Scored
from shithead_lan.table.scores.exchange import ResultExchange
from shithead_lan.table.scores.scored_game import ScoredGame
from shithead_lan.table.view import TableView
from shithead_lan.table.wire import codec
from shithead_lan.table.wire.codec import InvalidMessage, Signer
from shithead_lan.table.wire.messages import (
    Evidence,
    HoldKind,
    Lobby,
    Match,
    Message,
    SeatOffer,
    Settings,
    SignedResult,
    Start,
    Vote,
    Want,
    WantResults,
)

TableEffect: TypeAlias = Effect | GameStarted | GameEnded | Scored

_COST_OF_A_WANT = 10
# A long line is slow to read, and may have been compressed to almost nothing.
_BYTES_A_COST = 4096


class Table(TableView):
    """Hands each line and choice to the part that it concerns, and queues their effects.

    Args:
        lobby: The one to open or go back to. A newcomer has none, and is sent one.
        wall_clock_ms: The Unix time at `now`.
        scores: The results that are stored of this table.
    """

    def __init__(
        self,
        signer: Signer,
        table: str,
        me: LocalPeer,
        lobby: Lobby | None,
        now: float,
        wall_clock_ms: int,
        scores: Iterable[ScoredGame] = (),
    ) -> None:
        membership = Membership(signer.key, upgraded(lobby) if lobby else None, now)
        book = ScoreBook(scores)
        client = LobbyClient(signer, table, me, membership, book, self._emit, now, wall_clock_ms)
        host = LobbyHost(client, self._emit, now, wall_clock_ms / 1000)
        games = GameManager(signer, client, self._emit)
        super().__init__(client, host, games, Admission(membership))
        self._signer = signer
        self._effects: list[TableEffect] = []
        self._exchange = ResultExchange(book, self._emit)
        self._wanted_this_game = False
        self._arrived_at = now
        # Most lines are entries, or notes that repeat themselves. They need no look at the lobby.
        self._lobby_may_have_changed = True

    # The network and the clock

    def linked(self, link: str, now: float) -> None:
        self._admission.open(link, now)
        greetings = [game.greeting() for game in self._games.held]
        for lines in (self._client.greeting(), *greetings):
            for line in lines:
                self._emit(Send(line, to=link))

    def unlinked(self, link: str) -> None:
        self._admission.close(link)

    def receive(self, link: str, line: bytes, now: float) -> None:
        if link not in self._admission:
            return
        try:
            message = codec.decode(line)
            is_news = self._take(link, message, now)
            cost = _COST_OF_A_WANT if isinstance(message, Want | WantResults) else 1
            cost += len(line) // _BYTES_A_COST
            if is_news:
                self._admission.expect_copies()
            elif not self._admission.tolerates(link, cost, now):
                raise InvalidMessage("it is flooding the link")
        except InvalidMessage as junk:
            self._emit(HangUp(link, str(junk), misbehaved=True))

    def wake(self, now: float) -> None:
        """This peer has stood still for a while, so the silence was not the others' fault."""
        self._arrived_at = now
        self.membership.wake(now)
        self._games.wake(now)

    def tick(self, now: float, unix_time: float) -> None:
        """`now` may stop while the computer sleeps, so games are dated by the `unix_time`."""
        self._host.unix_time = unix_time
        self._lobby_may_have_changed = True
        self._games.tick(now)
        self._client.forget_absent(self._games.keys, now)
        for link, why in self._admission.unwelcome(self._games.keys, now).items():
            self._emit(HangUp(link, why))
        if self.lobby and not self.awaits_admission:
            self._ask_for_results(now)

    def poll_effects(self, now: float) -> list[TableEffect]:
        """What to do next. Call it again after acting on these, until there are none."""
        self._games.update(now)
        if self._lobby_may_have_changed:
            self._lobby_may_have_changed = False
            self._announce(now)
            self._update_lobby(now)
            self._announce(now)
        effects = self._effects
        self._effects = []
        return effects

    # Anybody's choices

    def offer_seats(self, seats: tuple[SeatOffer, ...]) -> None:
        if seats != self.me.seats:
            self.me.seats = seats
            self._lobby_may_have_changed = True

    def ask_for_game(self) -> None:
        """The person wants the next game, and accepts the settings that are on screen."""
        self._client.readiness.ask_for_game()
        self._lobby_may_have_changed = True

    def set_wants_game(self, wants_game: bool) -> None:
        """Unlike `ask_for_game`, this accepts no change of the settings."""
        self._client.readiness.wants_game = wants_game
        self._lobby_may_have_changed = True

    def say(self, text: str, now: float) -> bool:
        """False if this peer is chatting too fast."""
        return self._client.say(text, now)

    def propose(self, rules: Rules) -> None:
        self._client.proposal = rules
        self._lobby_may_have_changed = True

    def vote_against_host(self) -> None:
        self._client.votes_against = self.membership.host
        self._lobby_may_have_changed = True

    def host_alone(self, now: float) -> None:
        """Stop waiting for the host, if this peer `can_host_alone`."""
        if self.lobby and self.can_host_alone(now):
            self._change_host(HostChanged(self.lobby.author, self.key, "silent"), now)
            self._lobby_may_have_changed = True

    def resume(
        self,
        start: Start,
        secrets: Secrets,
        journal: Iterable[Evidence | Vote],
        restarts: int,
        now: float,
    ) -> None:
        """Raises InvalidMessage if the journal is too damaged to go on from."""
        self._client.readiness.choose(start.settings)
        self._games.resume(start, secrets, journal, restarts, now)

    def leave(self, now: float) -> list[TableEffect]:
        """Say goodbye. These are the last effects."""
        self._games.leave(now)
        self._client.announce((), now, busy=True, leaving=True)
        return self._effects

    # The host's choices, between games

    def start(self, now: float) -> None:
        self._host.start(now)
        self._lobby_may_have_changed = True

    def change_settings(self, settings: Settings, now: float) -> None:
        self._host.change_settings(settings, now)
        self._lobby_may_have_changed = True

    def change_lobby(self, now: float, **changes: Any) -> None:
        """For the keys of a lobby that nobody need accept, such as `hints`."""
        self._host.publish(now, **changes)

    def set_match(self, games: int | None, now: float) -> None:
        """Begin a match of so many games with the next deal, or play none."""
        self._host.publish(now, match=Match(games) if games else None)

    def remove(self, key: str, now: float) -> bool:
        """False, and nothing is done, if that peer has just voted against the host."""
        assert self.lobby
        if self.membership.is_safe_from_removal(key, now):
            return False
        self._host.publish(now, seating.without(self.lobby, key))
        return True

    def answer_newcomer(self, accept: bool, now: float) -> None:
        key = self._host.newcomer(now)
        if key and accept:
            self._host.approve(key)
            self._lobby_may_have_changed = True
        elif key:
            self.remove(key, now)

    # A player's choices, in a game

    def submit_move(self, seat: int, move: Move, now: float) -> None:
        """Make a seat's move or, out of turn, its jump. Raises IllegalMove."""
        game = self._own_game
        if isinstance(move, Jump) and not game.state.game.position.is_to_move(seat):
            game.jump_in(seat, move)
        else:
            game.move(move, now)

    def vote_to_drop(self) -> None:
        self._own_game.detector.votes_to_drop = True

    def hold(self, kind: HoldKind, now: float) -> None:
        self._own_game.detector.holds.ask(kind)
        self._games.tick(now)

    def go_on(self, now: float) -> None:
        """End a hold or vote to. With none, agree to go on without those who cannot be reached."""
        detector = self._own_game.detector
        if detector.holds.active:
            detector.holds.end()
        else:
            detector.goes_on = True
        self._games.tick(now)

    def stop_asking(self) -> None:
        """The person has left their seat to a bot for the rest of this game."""
        self._own_game.detector.attended = False

    @property
    def _own_game(self) -> Replica:
        assert self.game
        assert self.phase is GamePhase.PLAYING
        return self.game

    def _take(self, link: str, message: Message, now: float) -> bool:
        """Whether the message was news. Raises InvalidMessage."""
        if isinstance(message, Note):
            is_a_repeat = self.membership.is_repeat(message)
            is_news = self._client.receive(link, message, now)
            if is_news and not is_a_repeat:
                self._lobby_may_have_changed = True
            return is_news
        if self._admission.is_waiting(link, self._games.keys):
            return False
        if not isinstance(message, WantResults | SignedResult):
            return self._games.receive(link, message, now)
        if self.lobby is None:
            return False
        if isinstance(message, SignedResult):
            return self._exchange.take(link, message, self.season, now)
        self._exchange.answer(link, message, self.season, now)
        return False

    def _ask_for_results(self, now: float) -> None:
        presences = self.membership.presences
        links = self._admission.admitted(self._games.keys)
        digests = {link: presences[link].results for link in links if link in presences}
        self._exchange.ask(self.season, digests, now)

    def _emit(self, effect: TableEffect) -> None:
        match effect:
            case Send():
                if effect.asks and effect.to:
                    self._admission.expect(effect.to, ENTRIES_AN_ANSWER)
                self._effects += self._admission.screened(effect, self._games.keys)
                return
            case HangUp():
                self._admission.close(effect.link)
            case Scored():
                self._lobby_may_have_changed = True
            case GameStarted():
                self._note_start(effect.game)
            case GameEnded():
                self._note_end(effect)
        self._effects.append(effect)

    def _note_start(self, game: Replica) -> None:
        self.membership.note_deal(game.config.start)
        self._lobby_may_have_changed = True
        self._wanted_this_game = self.wants_game
        if game.me is not None or self.hosting:
            self.set_wants_game(False)

    def _note_end(self, ended: GameEnded) -> None:
        game, how = ended
        self._lobby_may_have_changed = True
        if how == "finished":
            scored = scored_game.from_log(game.log, game.head)
            self._client.book.add(scored)
            self._emit(Scored(scored))
        # With no result there is no question of a rematch, so the wish for a game stands. But a
        # person who was dropped may have walked away.
        was_dropped = how == "lost" and self.me.attended and self.key in game.config.keys
        if how in ("never_started", "lost") and self._wanted_this_game and not was_dropped:
            self.set_wants_game(True)

    def _announce(self, now: float) -> None:
        held = tuple(game.config.id for game in self._games.held)
        self._client.announce(held, now, busy=self.game is not None)

    def _update_lobby(self, now: float) -> None:
        if self.lobby is None:
            if now - self._arrived_at >= limits.SILENCE_SECONDS:
                self._emit(TableClosed("host_lost"))
            return
        games = self._games.status(now)
        refused = None if games.is_playing else closing.refusal(self._client, self.lobby)
        if refused:
            self._emit(refused)
            return
        change = succession.change_of_host(self.membership, games, now)
        if change:
            self._change_host(change, now)
            games = self._games.status(now)
        start = self._host.update(games, now)
        if start:
            self._games.join(self._signer.sign(start), None, now)
        elif not (games.id or games.is_still_needed):
            closed = closing.ending(self._client, self.lobby, games, now)
            if closed:
                self._emit(closed)

    def _change_host(self, change: HostChanged, now: float) -> None:
        if change.after == self.key:
            self._host.publish(now)
        else:
            self.membership.follow(self.membership.lobbies[change.after], now)
        self._emit(change)
