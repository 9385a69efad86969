"""The review screen, on a game that the coach has really judged."""

import re
import threading

import pytest
from msgspec.structs import replace

from shithead_lan.errors import Failure
from shithead_lan.game.moves import Play
from shithead_lan.game.position import Position
from shithead_lan.game.referee import Referee
from shithead_lan.game.replay import Frame, Replay
from shithead_lan.players.coach.review import review_game
from shithead_lan.store.rules_files import load_rules, preset
from shithead_lan.ui.tui.canvas import Canvas
from shithead_lan.ui.tui.screens.replay import ReplayScreen
from shithead_lan.ui.tui.screens.review.graph import paint_graph
from shithead_lan.ui.tui.screens.review.screen import ReviewScreen
from shithead_lan.ui.tui.theme import OUTLINE
from tests.support.felt import lines_of
from tests.support.snapshots import seat
from tests.support.tui import against_bots, full_screen_of, showing, under_asyncio

SHORT_GAME = load_rules("classic", ["table_cards=1", "stock=0", "stalemate_after=10"])
BETTER = re.compile("[▲^] better")


def thrown_away():
    """Ann's king would have made Bo pick up. She lays her 4 instead, and Bo goes out."""
    referee = Referee(preset("classic"))
    position = Position(dealer=1, seats=[seat("3C 4H KH"), seat("3D 6C")])
    for each in position.seats:
        each.known = list(each.hand)
    frames = [Frame(position.copy(), ())]
    for card in ("3C", "3D", "4H", "6C"):
        events = referee.apply(position, Play((card,)))
        frames.append(Frame(position.copy(), tuple(events)))
    return Replay(referee.rules, ("Ann", "Bo"), tuple(frames))


@pytest.mark.parametrize("ascii", [False, True])
@under_asyncio
async def test_it_opens_on_the_costliest_move_and_points_at_the_better_card(ascii):
    async with showing(ReviewScreen(thrown_away, review_game, 0, 0), ascii=ascii) as screen:
        await screen.until("1: move 2, blunder")
        assert screen.text.isascii() == ascii
        assert "100%" in screen.text
        assert "Better: play K" in screen.text
        y, x = next((y, m.start()) for y, m in enumerate(map(BETTER.search, screen.lines)) if m)
        assert "K" in screen.lines[y - 3][x - 1 : x + 1]
        await screen.press("left", "left")
        assert "Move 1:" in screen.text
        await screen.click("1: move 2")
        assert "Move 2: you chose" in screen.text
        await screen.press("s", "2")
        await screen.until(lambda: "Bo" in screen.lines[0] and "Move 1:" in screen.text)
        assert "Bo chose" in screen.text
        assert not re.search(r"(?i)\byour?\b", screen.text)


@under_asyncio
async def test_the_next_costly_move_is_offered_only_if_there_is_another():
    def only_the_blunder(*arguments):
        review = review_game(*arguments)
        return replace(
            review, moves=(replace(review.moves[0], cost=0, grade="best"), review.moves[1])
        )

    async with showing(ReviewScreen(thrown_away, only_the_blunder, 0, 0)) as screen:
        await screen.until("1: move 2, blunder")
        await screen.until(lambda: "next costly move" not in screen.text)
        await screen.press("left")
        await screen.until("next costly move")


@under_asyncio
async def test_progress_is_shown_and_closing_calls_the_work_off():
    called_off = threading.Event()

    def endless(replay, seat, progress, show_draft):
        try:
            while not called_off.wait(0.01):
                progress(3, 40)
        finally:
            called_off.set()

    async with showing(ReplayScreen(thrown_away())) as screen:
        with screen.app._context():
            screen.screen.show(ReviewScreen(thrown_away, endless, 0, 0))
        try:
            await screen.until("3 of 40")
            await screen.press("escape")
            await screen.until(called_off.is_set)
        finally:
            called_off.set()


@under_asyncio
async def test_a_draft_is_shown_while_the_other_moves_are_weighed():
    may_finish = threading.Event()

    def slow(replay, seat, progress, show_draft):
        review = review_game(replay, seat, progress)
        show_draft(review, frozenset({1}))
        may_finish.wait()
        return review

    async with showing(ReviewScreen(thrown_away, slow, 0, 0)) as screen:
        try:
            await screen.until("still weighing")
            assert "Better: play K" in screen.text
            await screen.press("left")
            assert "has yet to weigh it" in screen.text
        finally:
            may_finish.set()
        await screen.until(lambda: "weigh" not in screen.text)
        assert "Move 1:" in screen.text


@under_asyncio
async def test_one_key_in_a_replay_reviews_the_loser_and_comes_back_to_that_move():
    async with showing(ReplayScreen(thrown_away())) as screen:
        await screen.press("v")
        await screen.until("Move 2:")
        assert "Ann" in screen.lines[0]
        await screen.press("escape")
        await screen.until("Ann played 4♥.")
        assert "move 3 of 4" in screen.lines[0]


@under_asyncio
async def test_one_key_on_the_end_screen_reviews_a_real_game_from_its_record():
    async with full_screen_of(against_bots(["greedy"], SHORT_GAME)) as screen:
        while await screen.next_decision() != "r":
            await screen.press("enter")
        await screen.press("v")
        await screen.app.workers.wait_for_complete()
        await screen.until("100%")
        await screen.press("escape")
        await screen.until("This game")


@under_asyncio
async def test_a_record_that_cannot_be_read_says_why():
    def load():
        raise Failure("game.jsonl is not there.")

    async with showing(ReviewScreen(load, review_game, 0, 0)) as screen:
        await screen.until("game.jsonl is not there.")
        await screen.press("enter", "right", "1", "s", "?")
        assert screen.lines[-1].split() == ["Esc", "close"]


@pytest.mark.parametrize("count", [2, 7, 73, 74, 400])
def test_the_graph_shows_the_pointed_move_however_many_there_are(count):
    for at in {0, count // 3, count - 1}:
        canvas, clicked = Canvas(78, 6, OUTLINE, False), []
        chances = [float(move == at) for move in range(count)]
        paint_graph(canvas, canvas.box, chances, {}, at, clicked.append)
        lines = lines_of(canvas)
        x = lines[-1].index("▲")
        assert lines[0][x] == "█"
        canvas.clicked(x, 2)()
        assert clicked == [at]
