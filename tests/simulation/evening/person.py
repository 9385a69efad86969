"""A seeded person, who sees only snapshots and sends only commands."""

from shithead_lan.session.model import commands
from shithead_lan.store.rules_files import load_rules

HOUSE_RULES = [
    load_rules(name, ["stalemate_after=1"]) for name in ("classic", "pub", "it", "chaos", "riot")
]
_ACCEPTING = (
    commands.Rematch,
    commands.StartGame,
    commands.TakeSeat,
    commands.SitOut,
)


class Person:
    """Does as they please until the evening is `calm`, and then only wants one more game.

    A `patient` person never gives up on anybody. `accepted` are the settings that they agreed to.
    """

    def __init__(self, computer, rng, *, patient):
        self.computer, self.rng, self.patient = computer, rng, patient
        self.calm = self._is_choosing = False
        self.seen = self.accepted = None
        self._idle_until = 0.0
        computer.thinking, computer.on_show = True, self._see

    def act(self):
        computer, rng = self.computer, self.rng
        snapshot, now = computer.snapshot, computer.lan.now
        if snapshot.stage == "searching" or (now < self._idle_until and not self.calm):
            return
        if not self.calm and rng.random() < 0.01:
            self._idle_until = (
                now + rng.uniform(0, 0.4 if self.patient else 1.5) * snapshot.grace_seconds
            )
            return
        if snapshot.jumps and rng.random() < 0.5:
            self._send(commands.SubmitMove(snapshot.jumps[0], snapshot.decision_id))
        if snapshot.legal and rng.random() < 0.8:
            self._send(commands.SubmitMove(rng.choice(snapshot.legal), snapshot.decision_id))
        if snapshot.stage in ("lobby", "over"):
            self._between_games(snapshot)
        else:
            self._in_a_game(snapshot)
        if not self.calm and rng.random() < 0.02:
            self._send(commands.Say("hello"))

    def _see(self, snapshot):
        if snapshot.stage == "searching":
            self.seen = self.accepted = None
            return
        before, self.seen = (
            self.seen,
            (snapshot.next_rules, snapshot.turn_seconds, snapshot.grace_seconds),
        )
        # Sitting down is consent to what is first put on screen.
        if before is None or self._is_choosing:
            self.accepted = self.seen

    def _send(self, command):
        if isinstance(command, _ACCEPTING):
            self.accepted = self.seen
        self._is_choosing = self.computer.snapshot.hosting and isinstance(
            command, commands.SetRules | commands.SetTurnLimit | commands.AnswerProposal
        )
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
        if not self.patient:
            if snapshot.drop_vote and not snapshot.drop_vote.mine:
                self._sometimes(0.3, commands.VoteToDrop())
            self._sometimes(0.002, commands.LeaveTable())

    def _between_games(self, snapshot):
        rng, mine = self.rng, [seat for seat in snapshot.lobby if seat.mine]
        if snapshot.must_accept or not all(seat.ready for seat in mine):
            self._sometimes(0.5 if self.calm else 0.1, commands.Rematch())
        if snapshot.hosting and len(snapshot.lobby) > 1 and not self.computer.table.countdown:
            self._sometimes(0.3 if self.calm else 0.05, commands.StartGame())
        if snapshot.can_take_seat and (snapshot.sitting_out or not self.calm):
            self._sometimes(1 if self.calm else 0.03, commands.TakeSeat())
        if self.calm:
            return
        self._sometimes(
            0.03 if snapshot.hosting else 0.01, commands.SetRules(rng.choice(HOUSE_RULES))
        )
        self._sometimes(0.005, commands.SitOut())
        self._sometimes(0.003, commands.AddBot("greedy"))
        if snapshot.hosting:
            self._sometimes(0.005, commands.SetTurnLimit(rng.choice([None, 5])))
            self._sometimes(0.005, commands.SetMatch(rng.randint(1, 3)))
            if snapshot.proposal:
                self._sometimes(0.2, commands.AnswerProposal(rng.random() < 0.5))
        if not self.patient:
            if snapshot.host_vote:
                self._sometimes(0.3, commands.ReplaceHost())
            if snapshot.hosting:
                self._sometimes(0.005, commands.Remove(rng.randrange(len(snapshot.lobby) + 1)))
            self._sometimes(0.002, commands.LeaveTable())
