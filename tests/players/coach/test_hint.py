import pytest

from shithead_lan.game.moves import Blind, Chance, HighOrLow, PickUp, Play
from shithead_lan.game.position_parser import read_position
from shithead_lan.game.referee import Referee
from shithead_lan.game.rules.decks import deck_for
from shithead_lan.game.view import view_of
from shithead_lan.players.async_player import hint
from shithead_lan.players.builtin.card_tracker import CardTracker
from shithead_lan.players.coach.reasons import why_better
from shithead_lan.store.rules_files import load_rules
from tests.players.helpers import CLASSIC

RIVAL = {"hand": ["4S", "5S", "6S"], "face_down": ["7S"]}


def view_with(hand, pile="", rival=RIVAL, referee=CLASSIC, **more):
    seats = [{"hand": hand.split(), "face_down": ["JD"]}, rival]
    position = read_position(referee, {"pile": pile.split(), "seats": seats} | more)
    return view_of(referee.book, position, 0)


def play(cards):
    return Play(tuple(cards.split()))


@pytest.mark.parametrize(
    ("view", "best", "other", "words"),
    [
        (view_with("2C 5C", "4C"), "5C", "2C", "saves 2C, a magic card"),
        (view_with("4C 5C"), "4C", "5C", "4C fits on fewer cards than 5C"),
        (view_with("4C 4D KC"), "4C 4D", "4C", "2 cards in one turn"),
        (view_with("AC AD", "KC"), "AC", "AC AD", "AD can save you"),
        (view_with("10C KC", "3C 4C"), "10C", "KC", "It burns 3 cards"),
        (view_with("8C KC", "8D 8H 8S"), "8C", "KC", "makes four, which burns 4 cards"),
        (view_with("3C KC", rival={"face_up": ["QS"]}), "KC", "3C", "from going out"),
        (view_with("6C KC", "5C", {"face_up": ["JS", "QS"]}), "KC", "6C", "will have to pick up 2"),
        (view_with("3C AC"), "AC", "3C", " in 10."),
    ],
)
def test_the_reason_is_what_sets_the_better_move_apart(view, best, other, words):
    assert words in why_better(CLASSIC, CardTracker(CLASSIC), view, play(best), play(other))


def test_near_the_end_the_reason_is_how_the_next_turns_go():
    rival = {"hand": ["QS", "KS"], "known": ["QS", "KS"]}
    seats = [{"hand": ["2C", "3C"]}, rival]
    view = view_of(CLASSIC.book, read_position(CLASSIC, {"seats": seats}), 0)
    reason = why_better(CLASSIC, CardTracker(CLASSIC), view, play("3C"), play("2C"))
    assert reason.startswith("The chance that you go out soon is 100%, not ")


def test_a_reason_names_the_last_unseen_cards():
    burned = sorted(set(deck_for(CLASSIC.rules, 2)) - {"3C", "KC", "JD", "QS"})
    view = view_with("3C KC", rival={"face_down": ["QS"]}, burned=burned)
    reason = why_better(CLASSIC, CardTracker(CLASSIC), view, play("KC"), play("3C"))
    assert reason.endswith("You have seen every card but JD and QS.")


def test_a_reason_does_not_peek():
    def reason(hand):
        view = view_with("3C KC", rival={"hand": hand})
        return why_better(CLASSIC, CardTracker(CLASSIC), view, play("KC"), play("3C"))

    assert reason(["4S", "5S"]) == reason(["AS", "2S"])
    assert "will have to" not in reason(["4S", "5S"])


@pytest.mark.parametrize(
    ("best", "other", "words"),
    [
        (PickUp(), play("AC"), "it holds 2C"),
        (play("AC"), PickUp(), "spares you picking up 2 cards"),
        (Chance(), play("AC"), "you keep AC"),
    ],
)
def test_picking_up_and_chances_have_reasons(best, other, words):
    referee = Referee(load_rules("classic", ["voluntary_pick_up=true", "chance=true"]))
    view = view_with("3C AC", "2C 8C", referee=referee, stock=["9D"])
    assert words in why_better(referee, CardTracker(referee), view, best, other)


async def test_a_hint_has_a_move_a_reason_and_a_chance():
    seats = [{"hand": ["3C", "10C"]}, {"hand": ["QS"], "known": ["QS"]}]
    view = view_of(CLASSIC.book, read_position(CLASSIC, {"seats": seats}), 0)
    advice = await hint(CLASSIC, view, [])
    assert (advice.move, advice.chance) == (play("10C"), 1)
    assert "going out" in advice.reason


async def test_a_hint_says_when_there_is_no_choice():
    stuck = await hint(CLASSIC, view_with("3C", "KC"), [])
    assert (stuck.move, stuck.reason) == (PickUp(), "Nothing that you can lay fits.")
    blind = await hint(CLASSIC, view_with("", "KC"), [])
    assert blind.move == Blind(0)
    assert "as good as another" in blind.reason


async def test_a_hint_explains_a_call_of_higher_or_lower():
    referee = Referee(load_rules("classic", ["5=high_or_low"]))
    seats = [{"hand": ["5C", "KC"]}, {"hand": ["3S"], "known": ["3S"]}]
    position = read_position(referee, {"seats": seats})
    referee.apply(position, play("5C"))
    advice = await hint(referee, view_of(referee.book, position, 0), [])
    assert advice.move == HighOrLow("higher")
    assert "from going out" in advice.reason


def test_a_reason_says_when_a_joker_goes_with_natural_cards():
    referee = Referee(load_rules("classic", ["jokers=true", "X=wild,any_rank"]))
    view = view_with("4C 4D XR", referee=referee, stock=["9D"])
    together = Play(("4C", "4D", "XR"), rank="4")
    reason = why_better(referee, CardTracker(referee), view, together, play("4C 4D"))
    assert reason == "With XR as the same rank, 3 cards go in one turn."


async def test_a_hint_in_the_race_says_to_lay_the_called_rank():
    referee = Referee(load_rules("classic", ["opener=race", "table_cards=0"]), live=True)
    position = referee.deal(deck_for(referee.rules, 2), 2, 0)
    seat = referee.jumpers(position)[0]
    advice = await hint(referee, view_of(referee.book, position, seat), [])
    assert advice.move.cards == referee.jumps(position, seat)[-1].cards
