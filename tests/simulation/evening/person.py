"""A seeded person, who sees only snapshots and sends only commands."""

from collections import Counter

from shithead_lan.session.model import commands
from shithead_lan.session.model.snapshot import Finished
from shithead_lan.store.rules_files import load_rules
from tests.support.memory_lan import GRACE

HOUSE_RULES = [
    *(load_rules(name, ["stalemate_after=1"]) for name in ("classic", "pub", "it", "chaos")),
    load_rules("riot", ["stalemate_after=3"]),  # long enough for somebody to jump in
]
# The longest lets somebody think for more than a grace time.
TURN_LIMITS = [None, None, 5, 1.6 * GRACE]
_ASKING = (commands.Rematch, commands.StartGame, commands.TakeSeat)
_ACCEPTING = (*_ASKING, commands.SitOut)
_CHOOSING = (commands.SetRules, commands.SetTurnLimit, commands.AnswerProposal)


class Person:
    """Does as they please until the evening is `calm`, and then only wants one more game.

    Attributes:
        patient: They never give up on anybody, nor keep anybody waiting past a limit.
        accepted: The settings that they agreed to.
        has_asked: They want a game: they have joined or said so since their last one.
        hosts_alone: They have said not to wait for a silent host.
        did: How often they have sent each command, and answered an early question or a race.
    """

    def __init__(self, computer, rng, *, patient):
        self.computer = computer
        self.rng = rng
        self.patient = patient
        self.calm = False
        self.accepted = None
        self.has_asked = True
        self.hosts_alone = False
        self.did = Counter()
        self._seen = None
        self._game = None
        self._decision = None
        self._is_choosing = False
        self._idle_until = 0.0
        computer.thinking = True
        computer.throws = None
        computer.on_show = self._see

    def restart(self, *, resuming):
        """Joining counts as asking for a game, and resuming between games does not."""
        self._seen = None
        if not resuming:
            self.has_asked = True
        elif self._game is None or self.computer.folder.opening is None:
            self.has_asked = False

    def dealt_in(self, game):
        self._game = game

    def act(self):
        snapshot = self.computer.snapshot
        if snapshot.stage == "searching" or self._is_idle():
            return
        if not self.calm and self.rng.random() < 0.01:
            longest = 0.4 if self.patient else 1.5
            self._idle(self.rng.uniform(0, longest) * snapshot.grace_seconds)
            return
        self._play()
        if snapshot.stage in ("lobby", "over"):
            self._between_games(snapshot)
        else:
            self._in_a_game(snapshot)
        if snapshot.newcomer:
            is_welcome = self.calm or self.rng.random() < 0.8
            self._sometimes(0.3, commands.AnswerNewcomer(is_welcome))
        if not self.calm:
            self._sometimes(0.02, commands.Say("hello"))

    def think_to_the_limit(self):
        """Returns for how long: most of the turn limit, which may be more than a grace time."""
        seconds = self.computer.snapshot.move_by - self.computer.now
        self._idle(seconds - 1)
        return seconds

    def _idle(self, seconds):
        self._idle_until = self.computer.lan.now + seconds

    def _is_idle(self):
        return self.computer.lan.now < self._idle_until and not self.calm

    def _see(self, snapshot):
        for news in snapshot.news:
            if isinstance(news, Finished) and news.result.id == self._game:
                self._game = None
                self.has_asked = False
        if snapshot.stage == "searching":
            self._seen = None
            self.accepted = None
            return
        is_first_sight = self._seen is None
        self._seen = (snapshot.next_rules, snapshot.turn_seconds, snapshot.grace_seconds)
        # Sitting down is consent to what is first put on screen.
        if is_first_sight or self._is_choosing:
            self.accepted = self._seen
        if snapshot.decision_id != self._decision and (snapshot.legal or snapshot.jumps):
            self._decision = snapshot.decision_id
            # A quick answer meets the draw before it, or another's jump, on its way.
            if self.rng.random() < 0.5:
                self.computer.lan.after(self.rng.uniform(0, 0.1), self._play)

    def _play(self):
        computer = self.computer
        snapshot = computer.snapshot
        if not computer.is_running or self._is_idle():
            return
        if snapshot.must_throw:
            self._sometimes(0.7, commands.Throw(self.rng.choice(["rock", "paper", "scissors"])))
        elif snapshot.jumps and self.rng.random() < 0.5:
            self.did["a race" if snapshot.race_for else "a jump"] += 1
            self._send(commands.SubmitMove(snapshot.jumps[0], snapshot.decision_id))
        elif snapshot.legal and self.rng.random() < 0.8:
            if computer.game and computer.game.upcoming_move is not None:
                self.did["an early answer"] += 1
            self._send(commands.SubmitMove(self.rng.choice(snapshot.legal), snapshot.decision_id))

    def _send(self, command):
        if not self.computer.is_running:
            return
        self.did[type(command).__name__] += 1
        if isinstance(command, _ACCEPTING):
            self.accepted = self._seen
        if isinstance(command, _ASKING):
            self.has_asked = True
        self.hosts_alone = self.hosts_alone or isinstance(command, commands.HostAlone)
        self._is_choosing = self.computer.snapshot.hosting and isinstance(command, _CHOOSING)
        self.computer.send(command)
        self._is_choosing = False

    def _sometimes(self, chance, command):
        if self.rng.random() < chance:
            self._send(command)

    def _in_a_game(self, snapshot):
        if snapshot.hold and not snapshot.hold.voted:
            self._sometimes(1 if self.calm else 0.1, commands.GoOn())
        elif snapshot.cut_off and (self.calm or not self.patient):
            self._sometimes(0.1, commands.GoOn())
        if self.calm:
            return
        if snapshot.can_wait_longer:
            self._sometimes(0.02, commands.WaitLonger())
        if snapshot.can_pause:
            self._sometimes(0.005, commands.Pause())
        if snapshot.can_give_up:
            self._sometimes(0.004, commands.GiveUp())
        if not self.patient:
            if snapshot.drop_vote and not snapshot.drop_vote.mine:
                self._sometimes(0.3, commands.VoteToDrop())
            self._sometimes(0.002, commands.LeaveTable())

    def _between_games(self, snapshot):
        is_ready = all(seat.ready for seat in snapshot.lobby if seat.mine)
        if snapshot.must_accept or not is_ready:
            self._sometimes(0.5 if self.calm else 0.2, commands.Rematch())
        if snapshot.hosting and len(snapshot.lobby) > 1 and not self.computer.table.countdown:
            self._sometimes(0.3 if self.calm else 0.1, commands.StartGame())
        if snapshot.can_take_seat and (snapshot.sitting_out or not self.calm):
            self._sometimes(1 if self.calm else 0.03, commands.TakeSeat())
        if snapshot.can_host_alone and (self.calm or not self.patient):
            self._sometimes(0.1, commands.HostAlone())
        if not self.calm:
            self._change_things(snapshot)

    def _change_things(self, snapshot):
        rng = self.rng
        rules = rng.choice(HOUSE_RULES)
        self._sometimes(0.03 if snapshot.hosting else 0.01, commands.SetRules(rules))
        self._sometimes(0.01, commands.SitOut())
        self._sometimes(0.003, commands.AddBot("greedy"))
        if snapshot.hosting:
            self._sometimes(0.005, commands.SetTurnLimit(rng.choice(TURN_LIMITS)))
            self._sometimes(0.005, commands.SetMatch(rng.randint(1, 3)))
            if snapshot.proposal:
                self._sometimes(0.2, commands.AnswerProposal(rng.random() < 0.5))
        if not self.patient:
            self._sometimes(0.3 if snapshot.host_vote else 0.01, commands.ReplaceHost())
            if snapshot.hosting:
                self._sometimes(0.005, commands.Remove(rng.randrange(len(snapshot.lobby) + 1)))
            self._sometimes(0.002, commands.LeaveTable())
