"""A lie is refused when it is told. Version 1 catches it only when the card is opened."""

import pytest
from msgspec.structs import replace

from shithead_lan.table.log.config import GameConfig
from shithead_lan.table.wire.codec import InvalidMessage
from tests.simulation import false_claims
from tests.simulation.cheats import tampering
from tests.table.games import chain, game_with_a_cheat, short, steps_of

CHEAT = 1
CLASSIC = short("classic", 10)
LOUD = short("classic", 20, jump_in=True, throw_in=True, hand_size=5)
CAUGHT = "claimed to have no card to play"


def stale_denial(step, cheat):
    """Its own denial of the same cards, made for the entry before."""
    state = cheat.peer.state
    if not step.denial:
        return None
    claim = state.game.claim(state.due.seat, state.game.denied_by_answer(False))
    context = cheat.peer.head.parent.state.context(CHEAT)
    return replace(
        step, denial=cheat.peer.writer._private_deck.deny(context, state.game.deck, claim)
    )


class DeniesTheCall(false_claims.Lies):
    kinds = ("answer",)


CASES = {
    "to the opening call": (DeniesTheCall, CLASSIC, CAUGHT),
    "by picking up": (false_claims.LiesInPlay, CLASSIC, CAUGHT),
    "by a chance": (
        false_claims.LiesInPlay,
        short("classic", 10, chance=True, chance_only_when_stuck=True),
        CAUGHT,
    ),
    "with no proof": (false_claims.LiesWithoutProof, CLASSIC, "its claim has no proof"),
    "about other cards": (false_claims.DeniesOtherCards, CLASSIC, "proof does not hold"),
    "about other slots": (false_claims.HidesTheCard, CLASSIC, "proof does not hold"),
    "from another place": (tampering("answer", stale_denial), CLASSIC, "proof does not hold"),
    "of the called card": (
        false_claims.ClaimsTheCalledCard,
        short("classic", opening_suits=("C", "D", "H", "S")),
        "not the cards that it opens",
    ),
    "of a knock": (false_claims.YieldsUnasked, LOUD, "that seat did not knock"),
    "of four of a kind": (false_claims.JumpsWithoutFour, LOUD, "must complete four"),
    "of what it drew": (false_claims.ThrowsInAnOldCard, LOUD, "not in what you just drew"),
}


@pytest.mark.parametrize(("kind", "rules", "finding"), CASES.values(), ids=CASES)
def test_a_lie_names_its_author_at_once_and_costs_the_title(toy_world, kind, rules, finding):
    world = game_with_a_cheat(toy_world, rules, [1, 1, 1], {CHEAT: kind})
    machine = world.players[0]
    assert (machine.result.cheated, machine.result.it) == ((CHEAT,), CHEAT)
    assert finding in machine.result.findings[0]
    drop = next(node for node in chain(machine) if node.freezes)
    assert machine.last_peer.log.proofs[CHEAT].node is drop.parent


def test_a_cheat_in_a_game_of_two_takes_the_title(real_world):
    world = game_with_a_cheat(real_world, CLASSIC, [1, 1], {CHEAT: false_claims.Lies})
    result = world.players[0].result
    assert (result.ending, result.it) == ("walkover", CHEAT)
    assert CAUGHT in result.findings[0]


def test_a_denial_covers_a_hand_that_spans_a_re_deal(toy_world):
    for seed in range(40):
        world = toy_world(seed, short("classic", 30), [1, 1, 1])
        world.at_entry(20, lambda _, world=world: world.after(0, world.goodbye, world.players[2]))
        denials = [getattr(step, "denial", None) for step in steps_of(world.run().players[0])]
        if any(denial and len(denial.held) == 2 for denial in denials):
            assert world.players[0].result.cheated == ()
            return
    pytest.fail("no hand spanned a re-deal")


def test_version_1_names_a_liar_after_the_card_was_passed_on(toy_world):
    rules = short("chaos", 20, powers=dict.fromkeys("3456789", ("pass_hands",)))
    for seed in range(40):
        world = toy_world(seed, rules, [1, 1, 1], kinds={CHEAT: false_claims.Lies}, protocol=1)
        world.players[CHEAT].not_before = 22
        world.run()
        exposing = [node for node in chain(world.players[0]) if node.state.game.liars]
        if exposing and exposing[0].message.author != world.players[CHEAT].signer.key:
            assert world.players[0].result.cheated == (CHEAT,)
            return
    pytest.fail("no lie was passed on")


def test_a_game_that_the_decks_cannot_cover_is_refused(toy_world):
    with pytest.raises(InvalidMessage, match="need 54 cards"):
        GameConfig(toy_world(1, short("classic", decks=1), [1] * 6).start)
