"""Every house rule can be seen on the felt."""

import random

import pytest
from msgspec.structs import replace

from shithead_lan.game.moves import Jump, Play
from shithead_lan.session.model.snapshot import Waiting
from shithead_lan.store.rules_files import load_rules
from tests.support.felt import Film, before_and_after, random_game
from tests.support.random_rules import random_rules
from tests.support.snapshots import seat, snapshot_at

OTHER = seat("4C 9C KD", "JD QH AC", "3C 3D 3H")


def rules(*settings):
    return load_rules("classic", settings)


def underlined(text):
    """The corners of the cards that have a line beneath them."""
    lines = text.splitlines()
    y, line = next((y, line) for y, line in enumerate(lines) if "━" in line)
    starts = [x for x in range(len(line)) if line[x - 1 : x + 1] == " ━"]
    return [(lines[y - 3][x : x + 2].strip() or lines[y - 4][x : x + 2]) for x in starts]


def test_a_threatened_seat_is_marked():
    threats = rules("K=threat", "3=parry")
    moves = [Play(("KD",))]
    film = Film(*before_and_after(OTHER, OTHER, OTHER, moves=moves, turn=1, rules=threats), pace=0)
    assert film.text.splitlines()[5].index("must parry!") > 40


def test_a_jump_is_shown_at_once_however_far_behind_the_screen_is():
    mine = seat("5S 8D", "2S", "3S")
    first, *behind = before_and_after(
        mine, seat("5D 5H 6C"), seat("5C 6D"), OTHER,
        moves=[Play(("5D", "5H")), Play(("5C",))], turn=1, rules=rules("jump_in=true"),
    )  # fmt: skip
    film = Film(first, behind[0], replace(behind[1], jumps=(Jump(("5S",)),)))
    assert not film.state.pacer.behind
    assert underlined(film.text) == ["5♠"]
    lines = film.text.splitlines()
    assert "[Tab] jump in with 5♠" in lines[13]
    assert "Your hand" in lines[16]


def test_a_card_on_the_pile_shows_the_rank_that_it_was_given():
    named = rules("jokers=true", "joker=any_rank,not_wild")
    moves = [Play(("XR",), rank="Q")]
    film = Film(
        *before_and_after(seat("XR 4D"), OTHER, moves=moves, pile="5C", rules=named), pace=0
    )
    assert "│=Q" in film.text


@pytest.mark.parametrize(("seats", "row"), [(2, 6), (6, 6), (8, 5), (8, 1)])
def test_every_face_up_card_is_shown_whatever_the_length_of_the_row(seats, row):
    tens = " ".join(["10D"] * row)
    others = [seat("4C", tens, tens)] * (seats - 1)
    text = Film(snapshot_at(OTHER, *others, rules=rules(f"table_cards={row}"))).text
    assert text.count("10♦") == row * (seats - 1)


def test_the_clock_for_an_absent_seat_counts_down_at_the_seat_and_in_the_bar():
    snapshot = snapshot_at(*[OTHER] * 8, position={"turn": 1})
    away = replace(snapshot.seats[1], presence="away", held_until=130)
    seats = (snapshot.seats[0], away, *snapshot.seats[2:])
    film = Film(replace(snapshot, seats=seats, waiting=Waiting("away", ("Bo",), 100, 130)))
    film.wait(7)
    assert "away, held 23 s" in film.text
    assert "Waiting for Bo to come back  23 s left" in film.text


@pytest.mark.parametrize("seed", range(7))
def test_a_game_under_random_rules_is_drawn_with_cards_and_settles(seed):
    dice, seats = random.Random(seed), 2 + seed
    drawn = replace(random_rules(dice, seats=seats), stalemate_after=10)
    film, still = Film(ascii=True), Film(pace=0, ascii=True)
    for snapshot, _ in zip(random_game(drawn, seats, seed), range(60), strict=False):
        film.receive(snapshot)
        still.receive(snapshot)
        film.wait(dice.uniform(0, 2))
        text = film.text
        assert text.isascii()
        assert "Enlarge" not in text
    film.frames(30, step=5)
    assert film.text == still.text
