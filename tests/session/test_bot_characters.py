"""Bots' names and remarks."""

from shithead_lan.players.builtin.levels import BUILT_IN
from shithead_lan.session.core.bot_characters import bot_name, remark
from tests.support.open_games import played_out


def test_every_built_in_has_a_name_for_each_seat_and_a_program_keeps_its_own():
    for bot in BUILT_IN:
        taken = []
        for _ in range(8):
            taken.append(bot_name(bot, [name.upper() for name in taken]))
        assert len(set(taken) - {bot}) == 8
    assert bot_name("my bot", []) == "my bot"


def test_only_built_in_bots_remark_and_only_now_and_then():
    said = [
        spoken
        for seed in range(20)
        for move, frame in enumerate(played_out(seed).frames)
        if (spoken := remark(str(seed), move, frame.events, {1: "greedy", 2: "my bot"}))
    ]
    assert {seat for seat, _ in said} == {1}
    assert 10 <= len(said) <= 100
