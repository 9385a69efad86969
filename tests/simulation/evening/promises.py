"""What must hold all evening. These checks see every computer, and the faults as they are.

`check_deal` runs whenever somebody agrees to a game, and `check_now` after every tick of the clock.
News takes time to travel, so a promise that two computers agree is broken only once they have been
in touch, and have differed, for some seconds.
"""

from itertools import combinations

from msgspec.structs import replace

from shithead_lan.table.games import GamePhase
from shithead_lan.table.log.config import players_of
from shithead_lan.table.wire import codec
from tests.support.memory_computer import TABLE

_SECONDS_BEFORE_A_WAIT_NEEDS_WORDS = 6
_SECONDS_FOR_A_WATCHER_TO_CATCH_UP = 10
_NO_MESSAGE = "somebody waits with no message"
_SECONDS_TO_AGREE = 8
_SECONDS_THAT_CLOCKS_MAY_DIFFER = 4


class Promises:
    def __init__(self, evening):
        self._evening = evening
        self._lan = evening.lan
        self._amiss_since = {}
        self._was_amiss_since = {}
        self._seated = {}
        self._hosts = {}
        self._last_in_touch = {}
        self._standings = {}
        self._refused = set()

    @property
    def is_anything_in_doubt(self):
        """Whether two computers differ, and it is too soon to say that they will go on doing so."""
        return any(complaint != _NO_MESSAGE for _, complaint in self._amiss_since)

    def check_deal(self, computer, start):
        settings = start.settings
        turn_seconds = settings.turn_ms and settings.turn_ms / 1000
        played = (settings.rules, turn_seconds, settings.grace_ms / 1000)
        person = self._evening.people.get(computer)
        if person and computer.table.me.is_person:
            assert person.accepted == played, "somebody plays under rules unasked"
            assert person.has_asked, "somebody is dealt in unasked"
            person.dealt_in(codec.digest(start))
        if start.match:
            games = [game for game in _counted(computer) if game.match == start.match]
            games = [game for game in games if _has_quorum(game)]
            assert len(games) < start.match.length, "a match that is over is played again"

    def check_now(self):
        self._was_amiss_since = self._amiss_since
        self._amiss_since = {}
        running = [computer for computer in self._lan.computers if computer.is_running]
        for one, other in combinations(running, 2):
            if self._are_in_touch(one, other):
                self._last_in_touch[one] = self._lan.now
                self._last_in_touch[other] = self._lan.now
                if _are_at_one_table(one, other):
                    self._show_the_same(one, other)
        for computer in self._lan.computers:
            is_junk = any(hang_up.misbehaved for hang_up in computer.hung_up_on)
            assert not is_junk, "an honest peer's line was taken for junk"
            self._is_refused_only_if_full(computer)
        for computer in running:
            self._keeps_its_seat(computer)
            self._says_what_it_waits_for(computer)
            self._hosts_alone_only_if_asked(computer)
            self._counts_only_games_between_friends(computer)

    def check_scores(self):
        """At the end: a game has one result, in whichever folders it counts."""
        results = {}
        for game in (game for c in self._lan.computers for game in _counted(c)):
            outcome = (game.result.ranking, game.result.it)
            is_alike = results.setdefault(game.result.id, outcome) == outcome
            assert is_alike, "two folders count different results"

    def _amiss(self, about, complaint, seconds=_SECONDS_TO_AGREE):
        """Something is wrong now. That fails the evening once it has lasted for these seconds."""
        now = self._lan.now
        since = self._was_amiss_since.get((about, complaint), now)
        self._amiss_since[about, complaint] = since
        assert now - since < seconds, f"{complaint}: {about[0]}"

    def _are_in_touch(self, one, other):
        lan = self._lan
        return all(
            lan._holds_link(a, b) and lan.blocked[a, b] <= 0
            for a, b in ((one, other), (other, one))
        )

    def _show_the_same(self, one, other):
        names = f"{one.name} and {other.name}"
        mine = one.snapshot.standings
        theirs = other.snapshot.standings
        if replace(mine, unconfirmed=0) != replace(theirs, unconfirmed=0):
            self._amiss((names, mine.games, theirs.games), "two screens show different scores")
        for a, b in ((one, other), (other, one)):
            self._has_its_results(a, b)
            if a.game and b.game and a.game.head.hash == b.game.head.hash:
                self._has_the_same_clocks(a, b)

    def _has_its_results(self, player, other):
        """Of the games that the player was in, it holds all that the other does, and its title."""
        held = {game.result.id for game in player.folder.scores.at_table(TABLE)}
        for game in other.table.season.games:
            if player.key in game.keys and game.result.id not in held:
                self._amiss((player.name, game.result.id), "a player lacks the result of her game")
        # Her latest game may be one with a newcomer, while apart, which this table does not count.
        own = [g for g in player.folder.scores.counted_at(TABLE) if player.key in g.keys]
        if own and own[-1].result.it is not None:
            loser = own[-1].result.players[own[-1].result.it].id
            peers = [peer for peer in own[-1].signed.start.peers if peer.key == player.key]
            is_hers = loser in {seat.id for seat in players_of(tuple(peers))}
            if is_hers and player.folder.scores.it_since(loser) is None:
                self._amiss((player.name, loser), "a player lacks her title")

    def _has_the_same_clocks(self, mover, other):
        """The other's timers leave out its own outages, so it may allow more, but never less."""
        about = (f"{mover.name} and {other.name}", mover.game.head.hash)
        if mover.game.me is None or other.game.me is None:
            return
        waiting = other.snapshot.waiting
        is_awaited = waiting and waiting.why == "move" and waiting.until and not other.snapshot.hold
        if is_awaited and mover.snapshot.move_by and not mover.snapshot.hold:
            allowed = max(0, waiting.until - other.now) + _SECONDS_THAT_CLOCKS_MAY_DIFFER
            if mover.snapshot.move_by - mover.now > allowed:
                self._amiss(about, "a player's clock shows more time than the others allow")
        if bool(mover.snapshot.hold) != bool(other.snapshot.hold):
            self._amiss(about, "only one of two screens shows a hold")

    def _keeps_its_seat(self, computer):
        kind = self._evening.kind
        game = computer.game or computer.table.previous_game
        assert not (game and game.log.proofs), "an honest peer is blamed"
        if game and game.state.dropped and kind != "wild":
            # In a blackout, a peer with only bots in its seats may go on as half.
            has_people = all(any(not s.bot for s in p.seats) for p in game.config.start.peers)
            assert kind == "blackout", "an outage cost somebody their seat"
            assert not has_people, "an outage cost somebody their seat"
        if kind == "mild" and computer.table.hosting:
            members = {member.key for member in computer.table.members}
            before = self._seated.get(computer.controller, set())
            left = {c.key for c in self._lan.computers if c.closed in ("closed", "failed")}
            assert before - left <= members, "an outage cost somebody their place in the lobby"
            self._seated[computer.controller] = members

    def _hosts_alone_only_if_asked(self, computer):
        before = self._hosts.get(computer.controller)
        self._hosts[computer.controller] = computer.host
        if before in (None, computer.key) or computer.host != computer.key:
            return
        person = self._evening.people.get(computer)
        was_asked = person is not None and person.hosts_alone
        has_left = computer.table.attendance(before, computer.now).state == "left"
        alone_for = self._lan.now - self._last_in_touch.get(computer, 0)
        # One that hears somebody without being heard has no way to know it.
        is_alone = alone_for > _SECONDS_TO_AGREE and not self._hears_anybody(computer)
        assert was_asked or has_left or not is_alone, "a computer hosts alone unasked"

    def _hears_anybody(self, computer):
        others = [other for other in self._lan.computers if other is not computer]
        return any(self._lan._holds_link(computer, other) for other in others)

    def _counts_only_games_between_friends(self, computer):
        standings = computer.snapshot.standings
        lobby = computer.table.lobby
        if lobby is None or standings is self._standings.get(computer):
            return
        self._standings[computer] = standings
        games = [game for game in computer.table.season.games if len(game.keys) > 1]
        if len(lobby.heirs) > 1:
            assert standings.games <= len(games), "a game played alone counts for the table"
        if standings.match and lobby.match and len(lobby.match.roster) > 1:
            games = [game for game in games if game.match == lobby.match and _has_quorum(game)]
            assert standings.match.played <= len(games), "an uncounted game uses a place"

    def _is_refused_only_if_full(self, computer):
        if computer.controller in self._refused or "is full" not in str(computer.failure):
            return
        self._refused.add(computer.controller)
        evening = self._evening
        stayed = [c for c in self._lan.computers if not evening.has_been_seen_to_leave(c)]
        seats = sum(max(1, len(c.table.me.seats)) for c in stayed)
        assert seats > (evening.capacity or 8), "a table with a free seat is said to be full"

    def _says_what_it_waits_for(self, computer):
        snapshot = computer.snapshot
        table = computer.table
        words = (snapshot.waiting, snapshot.legal, snapshot.hold, snapshot.cut_off, snapshot.status)
        is_asked = snapshot.must_throw or snapshot.race_for
        if any(words) or is_asked or snapshot.connection != "online":
            return
        if table.phase is GamePhase.BETWEEN:
            mine = [seat for seat in snapshot.lobby if seat.mine and not seat.bot]
            has_asked = mine and mine[0].ready and table.lobby and table.lobby.number
            if not has_asked or len(snapshot.lobby) < 2:
                return
        seconds = _SECONDS_BEFORE_A_WAIT_NEEDS_WORDS
        if table.phase is GamePhase.WATCHING:
            seconds += _SECONDS_FOR_A_WATCHER_TO_CATCH_UP
        progress = (table.game and table.game.head.hash, table.lobby and table.lobby.number)
        self._amiss((computer.name, progress), _NO_MESSAGE, seconds)


def _are_at_one_table(one, other):
    """Both follow one host, who has let them in, and neither screen is still catching up."""
    return one.host == other.host and all(
        c.table.member(c.key) and c.snapshot.stage != "searching" and not c.snapshot.status
        for c in (one, other)
    )


def _counted(computer):
    """A folder may hold a game twice: from its log, and from a neighbour."""
    held = computer.folder.scores.at_table(TABLE)
    return list({game.result.id: game for game in held if game.counts}.values())


def _has_quorum(game):
    return 2 * len(set(game.keys) & set(game.match.roster)) > len(game.match.roster)
