"""What moves on the table, and that it never keeps anybody waiting for long."""

import random
import re

import pytest
from msgspec.structs import replace

from shithead_lan.game.moves import Blind, PickUp, Play
from shithead_lan.session.model.snapshot import Said
from shithead_lan.store.rules_files import load_rules, preset
from shithead_lan.ui.tui.theme import FELT
from tests.support.felt import Film, before_and_after
from tests.support.sample_snapshots import ended, moved
from tests.support.snapshots import OpenTable, seat


def seats():
    return (
        seat("4H 7D KH", "2S AD AH", "3S 5S 6S"),
        seat("4C 9C 10D", "JD QH AC", "3C 3D 3H"),
        seat("", "", "6C 6D"),
    )


PLAY = before_and_after(*seats(), moves=[Play(("9C",))], pile="5C", turn=1)
BURN = before_and_after(*seats(), moves=[Play(("10D",))], pile="5C 8D", turn=1)
MISS = before_and_after(*seats(), moves=[Blind(0)], pile="5C QS", turn=2)
WAITING = replace(PLAY[1], legal=())


def places(texts, face):
    """The rows and columns at which a card's corner is drawn, in the order seen."""
    found = (
        (y, line.index(f"│{face}"))
        for text in texts
        for y, line in enumerate(text.splitlines())
        if f"│{face}" in line
    )
    return [*dict.fromkeys(found)]


def test_a_played_card_travels_from_its_seat_to_where_it_then_lies():
    film = Film(*PLAY)
    path = places(film.frames(1), "9♣")
    assert len(path) >= 4
    assert [y for y, _ in path] == sorted(y for y, _ in path)
    assert path[-1:] == places([Film(PLAY[1], pace=0).text], "9♣")


def test_my_card_leaves_from_its_place_in_my_hand():
    before, after = before_and_after(*seats(), moves=[Play(("KH",))], pile="5C")
    film = Film(replace(before, legal=()))
    lay = places([film.text], "K♥")
    film.receive(after)
    assert places([film.text], "K♥") == lay


def test_cards_that_i_pick_up_join_my_hand_when_they_arrive():
    film = Film(*before_and_after(*seats(), moves=[PickUp()], pile="AS"))
    rows = [y for y, _ in places(film.frames(1), "A♠")]
    assert len(set(rows)) >= 4
    assert rows == sorted(rows)


@pytest.mark.parametrize("motion", [True, False])
def test_a_blind_card_hangs_and_nothing_gives_it_away(motion):
    texts = Film(*MISS, motion=motion).frames(4)
    hanging = [text for text in texts if "Will it fit?" in text]
    assert hanging == texts[: len(hanging)]
    assert len(hanging) * 0.05 > 1
    assert not any(re.search("6♣|luck|Your turn", text, re.I) for text in hanging[:-2])
    assert "│6♣" in texts[len(hanging)]
    assert "NO LUCK!" in texts[len(hanging)]
    assert "│6♣" not in texts[-1]


def test_a_burn_shows_the_card_then_flames_then_an_empty_pile():
    film = Film(*BURN, palette=FELT)
    film.wait(0.5)
    assert "10♦" in film.text.splitlines()[8]
    assert "burned 0" in film.text
    film.wait(0.8)
    colours = {s.style.color.name for row in film.canvas().rows() for s in row}
    assert colours >= set(FELT.flames)
    film.wait(1)
    assert "pile 0" in film.text
    assert "burned 3" in film.text


@pytest.mark.parametrize(("snapshots", "pictures"), [(PLAY, 1), (BURN, 2), (MISS, 3)])
def test_with_motion_off_a_move_is_a_few_still_pictures(snapshots, pictures):
    assert len(set(Film(*snapshots, motion=False).frames(5))) == pictures


@pytest.mark.parametrize("snapshots", [PLAY, BURN, MISS])
def test_the_screen_is_told_of_every_change_and_then_left_alone(snapshots):
    film = Film(*snapshots, replace(snapshots[-1], news=(Said("Bo", "ha"),)))
    for _ in range(60):
        before = film.text
        changed = film.wait(0.1)
        assert changed or film.text == before
    assert not changed


def test_my_turn_is_offered_as_soon_as_the_move_before_it_is_shown():
    film = Film(*before_and_after(*seats()[:2], moves=[Play(("9C",))], pile="5C", turn=1))
    assert film.state.pacer.animation.flights(film.now)
    assert film.state.snapshot.legal


def seconds_to_catch_up(film):
    start = film.now
    while film.state.pacer.behind:
        film.wait(0.05)
    return film.now - start


def test_other_seats_moves_come_one_to_a_beat_at_whatever_speed_is_set():
    film = Film(PLAY[0], *[WAITING] * 4)
    assert seconds_to_catch_up(film) == pytest.approx(3, abs=0.2)
    film.wait(1)
    film.state.pacer.pace = 0.5
    film.receive(*[WAITING] * 4)
    assert seconds_to_catch_up(film) == pytest.approx(1.5, abs=0.2)


BOTS = tuple(replace(seat, bot=None if seat.mine else "greedy") for seat in MISS[0].seats)


@pytest.mark.parametrize(
    ("last", "seconds"),
    [(MISS[1], 2.5), (replace(MISS[1], move_by=1e9), 1), (replace(MISS[1], seats=BOTS), 15)],
    ids=["people wait for me", "my clock runs", "only bots wait"],
)
@pytest.mark.parametrize("moves", [7, 500])
def test_my_turn_is_never_kept_from_me_for_long(last, seconds, moves):
    film = Film(MISS[0], *[replace(MISS[1], legal=())] * moves, last)
    assert seconds / 2 < seconds_to_catch_up(film) <= seconds + 0.1
    assert film.state.snapshot.legal


def test_a_key_skips_a_hang():
    film = Film(*MISS)
    film.wait(0, everything=True)
    assert "Your turn" in film.text
    assert "Will it fit?" not in film.text


def test_what_somebody_says_shows_at_their_seat_at_once_and_for_a_while():
    film = Film(PLAY[0], WAITING, WAITING, replace(WAITING, news=(Said("Cy", "Nice one!"),)))
    assert film.text.splitlines()[4].index("Nice one!") > 40
    film.wait(5)
    assert "Nice one!" not in film.text.splitlines()[4]


def test_a_new_game_keeps_the_chat_since_the_last_one_and_none_of_its_moves():
    over = ended(PLAY[0])
    chat = replace(over, news=(Said("Bo", "again?"),))
    film = Film(moved(WAITING, 1), over, pace=0)
    film.receive(chat, replace(PLAY[0], game=2))
    assert [told.text for told in film.state.log] == ["<Bo> again?"]


def test_a_seat_that_gave_up_is_not_said_to_have_left():
    view = replace(WAITING.view, departed=(1, 2))
    text = Film(replace(WAITING, view=view, given_up=frozenset({1}))).text
    assert text.splitlines()[5].split() == ["gave", "up", "left", "the", "game"]


@pytest.mark.parametrize(("rules", "mark"), [("classic", "[shithead]"), ("it", "[It]")])
def test_whoever_lost_last_is_marked_without_colour(rules, mark):
    seats = (*PLAY[0].seats[:2], replace(PLAY[0].seats[2], is_it=True))
    text = Film(replace(PLAY[0], seats=seats, rules=preset(rules)), ascii=True).text
    assert text.count(mark) == 1
    assert f"Cy {mark}" in text


@pytest.mark.parametrize(("rules", "count"), [("chaos", 8), ("pub", 3), ("it", 2)])
def test_a_whole_game_animates_in_ascii_and_settles_on_the_still_picture(rules, count):
    table = OpenTable(load_rules(rules, ["chance=true", "stalemate_after=10"]), count, seed=count)
    film, still, dice = Film(ascii=True), Film(pace=0, ascii=True), random.Random(count)
    table.show = lambda snapshot: (film.receive(snapshot), still.receive(snapshot))
    table.deal()
    while not table.results:
        table.move(table.referee.legal(table.position)[0])
        film.wait(dice.uniform(0, 2))
        assert film.text.isascii()
    seconds_to_catch_up(film)
    film.wait(10)
    assert film.text == still.text
