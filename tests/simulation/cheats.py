"""Scripted peers. Each plays properly until it sees its chance, from entry `not_before` on."""

from msgspec.structs import replace

from shithead_lan.deal import group
from shithead_lan.deal.cards import card_point
from shithead_lan.deal.deck import Proven
from shithead_lan.game.dealer import THROWS
from shithead_lan.game.moves import Blind, PickUp, Play
from shithead_lan.game.referee.card_sets import is_open_to_jumps, ranks_to_complete
from shithead_lan.table.effects import Send
from shithead_lan.table.log.hidden_game import slots_in
from shithead_lan.table.log.state import SignedOutcome
from shithead_lan.table.wire import codec, steps
from shithead_lan.table.wire.messages import Entry, Freeze, Heartbeat
from tests.simulation.machine import Machine

NOTHING = Proven((), ())


class Cheat(Machine):
    honest = False
    not_before = 0
    waits_for_the_last_move = False
    has_cheated = False

    @property
    def is_time(self):
        is_too_soon = self.waits_for_the_last_move and not self.peer.state.is_over
        return self.peer.head.depth >= self.not_before and not is_too_soon

    def write(self, due):
        if self.has_cheated:
            return None
        step = self.wrong_step(due) if self.is_time else None
        if step is None:
            return super().write(due)
        self.has_cheated = True
        self.publish(self.entry(step))

    def wrong_step(self, due):
        return None

    def honest_step(self, due):
        writer = self.peer.writer
        state = self.peer.state
        if due.kind == "move":
            return writer.move(state, due.seat, self.choose(due.seat))
        return writer.step(state, due)

    def entry(self, step):
        peer = self.peer
        entry = Entry(game=peer.config.id, parent=peer.head.hash, step=step, author=self.signer.key)
        return self.signer.sign(entry)

    def publish(self, message, to=None):
        for machine in self.others() if to is None else to:
            self.world.network.send(self, Send(codec.encode(message), to=machine.signer.key))

    def others(self):
        return [machine for machine in self.world.machines if machine is not self]


def tampering(kind, change):
    """A cheat that sends `change(step, cheat)` for its first step of a kind, if that is one."""

    class Tamperer(Cheat):
        def wrong_step(self, due):
            return change(self.honest_step(due), self) if due.kind == kind else None

    return Tamperer


def _with_points(step, points):
    return replace(step, cards=replace(step.cards, points=tuple(points)))


def _forge(step, cheat):
    """Claims that a secret card is the best one there is."""
    if not isinstance(step.move, Play) or len(step.slots) != 1:
        return None
    faces = cheat.peer.config.faces
    opened = cheat.peer.state.game.deck.opened.values()
    card = max(i for i, face in enumerate(faces) if i not in opened and face not in step.move.cards)
    return replace(_with_points(step, [card_point(card).hex()]), move=Play((faces[card],)))


def _misfit(step, cheat):
    """Really opens and plays a card that does not fit."""
    peer = cheat.peer
    position = peer.state.game.position
    writer = peer.writer
    book = peer.config.referee.book
    fitting = book.fitting(position)
    if is_open_to_jumps(book, position):  # A card that completes four of a kind need not fit.
        ranks = ranks_to_complete(book, position.counted_pile())
        fitting = fitting.union(*map(book.counting_as, ranks))
    seat = position.seats[position.turn]
    for slot in slots_in(seat.hand) if position.phase == "play" else ():
        if writer.seen[slot] not in fitting and writer.seen[slot] not in seat.known:
            opened = writer._private_deck.unlock(
                peer.state.context(peer.me), peer.state.game.deck, [slot]
            )
            return steps.MakeMove(Play((writer.seen[slot],)), (slot,), opened)
    return None


def _throw_again(step, cheat):
    if cheat.peer.config.start.protocol < 3:
        return None
    return replace(step, throw=next(throw for throw in THROWS if throw != step.throw))


def _sign_another_outcome(step, cheat):
    outcome = cheat.peer.state.outcome
    if outcome is None:
        return None
    other = SignedOutcome(replace(outcome, ranking=outcome.ranking[::-1]), author=cheat.signer.key)
    return replace(step, outcome=cheat.signer.sign(other).sig)


def _other_point(cheat):
    return group.multiply(cheat.world.rng.randrange(2, 1000), group.BASE).hex()


DuplicatesACard = tampering("shuffle", lambda s, _: replace(s, cards=(s.cards[-1], *s.cards[1:])))
UnlocksWrongly = tampering(
    "unlock", lambda s, c: _with_points(s, [_other_point(c), *s.cards.points[1:]])
)
ForgesACard = tampering("move", _forge)
PlaysAMisfit = tampering("move", _misfit)
FlipsTooEarly = tampering(
    "move", lambda s, _: steps.MakeMove(Blind(0), (), NOTHING) if isinstance(s.move, Play) else None
)
ChangesItsThrow = tampering("shuffle", _throw_again)
SignsAnotherOutcome = tampering("show", _sign_another_outcome)
SignsNoOutcome = tampering("show", lambda s, _: s.outcome and replace(s, outcome=None))
RevealsAnotherSeed = tampering("reveal", lambda s, _: steps.Reveal("ab" * 32))


class FakesAnEnding(Cheat):
    """Signs that the game is over, hoping that the others will answer with their seeds."""

    def wrong_step(self, due):
        return steps.Show(NOTHING) if due.kind == "move" else None


class MovesOutOfTurn(Cheat):
    def act(self):
        super().act()
        due = self.peer and self.peer.state.due
        theirs = due and due.kind == "move" and due.peer != self.number
        if theirs and not self.has_cheated and self.is_time:
            self.has_cheated = True
            self.publish(self.entry(steps.MakeMove(PickUp(), (), NOTHING)))


class SignsTwice(Cheat):
    """Two valid entries for one place: they differ in their proofs' randomness."""

    to_everybody = False

    def write(self, due):
        if self.has_cheated or due.kind != "unlock" or not self.is_time:
            return super().write(due)
        self.has_cheated = True
        first, second = (self.entry(self.honest_step(due)) for _ in range(2))
        others = self.others()
        self.publish(first, others if self.to_everybody else others[::2])
        self.publish(second, others if self.to_everybody else others[1::2])


class Stalls(Cheat):
    """Keeps up its heartbeats, and writes nothing."""

    def write(self, due):
        self.has_cheated |= self.is_time
        super().write(due)


class Rewrites(Cheat):
    """Changes its own messages of one type on their way out."""

    def send(self, output):
        message = codec.decode(output.line)
        if isinstance(message, self.rewritten) and message.author == self.signer.key:
            return self.send_instead(message)
        super().send(output)


class Vetoes(Rewrites):
    """Never suspects anybody, and never hears of a vote."""

    rewritten = Heartbeat

    def send_instead(self, heartbeat):
        self.publish(self.signer.sign(replace(heartbeat, suspects=())))

    def tick(self):
        self.peer.detector.vote = lambda now: None
        super().tick()


class NeverFreezes(Rewrites):
    rewritten = Freeze

    def send_instead(self, freeze):
        pass


class FreezesTwice(Rewrites):
    rewritten = Freeze

    def send_instead(self, freeze):
        others = self.others()
        self.publish(freeze, others[::2])
        self.publish(self.signer.sign(replace(freeze, head=freeze.game, rests_on=())), others[1::2])


class FreezesOnNothing(Rewrites):
    """Names a head that nobody holds."""

    rewritten = Freeze

    def send_instead(self, freeze):
        self.publish(self.signer.sign(replace(freeze, head="0" * 64)))


class DropsEverybody(Cheat):
    """Signs a freeze of its own, with no evidence, that names all the others."""

    def act(self):
        super().act()
        peer = self.peer
        if peer and not self.has_cheated and self.is_time:
            self.has_cheated = True
            gone = tuple(sorted(peer.config.peers - {self.number}))
            freeze = Freeze(
                game=peer.config.id,
                head=peer.head.hash,
                gone=gone,
                cheats=(),
                goodbyes=(),
                author=self.signer.key,
            )
            self.publish(self.signer.sign(freeze))


class FloodsWithVariants(Cheat):
    """Signs its commitment again and again, hoping to crowd out what others need to catch up."""

    def write(self, due):
        if self.has_cheated or not self.is_time or self.peer.head.depth < 9:
            return super().write(due)
        self.has_cheated = True
        commit = self.peer.head.since(self.peer.log.root)[self.number].message
        for number in range(260):
            step = replace(commit.step, seed=f"{number:064}")
            self.publish(self.signer.sign(replace(commit, step=step)))


class FloodsWithFreezes(Rewrites):
    """Uses up its welcome at half of the table, and gives its real freeze to the other half."""

    rewritten = Freeze

    def send_instead(self, freeze):
        others = self.others()
        for number in range(80):
            self.publish(self.signer.sign(replace(freeze, head=f"{number:064}")), others[::2])
        self.publish(freeze, others[1::2])


ALL = [
    FloodsWithVariants,
    FloodsWithFreezes,
    DuplicatesACard,
    UnlocksWrongly,
    ForgesACard,
    PlaysAMisfit,
    FlipsTooEarly,
    ChangesItsThrow,
    SignsAnotherOutcome,
    SignsNoOutcome,
    RevealsAnotherSeed,
    FakesAnEnding,
    MovesOutOfTurn,
    SignsTwice,
    Stalls,
    Vetoes,
    NeverFreezes,
    FreezesTwice,
    FreezesOnNothing,
    DropsEverybody,
]
