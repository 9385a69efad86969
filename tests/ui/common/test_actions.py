"""The table of actions: its keys, its words and its help agree, and never clash."""

import random
from collections import Counter

import pytest
from msgspec.structs import replace

from shithead_lan.game.moves import HighOrLow, Jump
from shithead_lan.session.model.snapshot import DropVote, Hold, HostVote, Proposal, Waiting
from shithead_lan.store.rules_files import preset
from shithead_lan.ui.common.actions import ACTIONS, GROUPS
from shithead_lan.ui.common.prompts import alerts_and_waits
from shithead_lan.ui.line.command_parser import read_line
from shithead_lan.ui.line.help_text import whole_help
from tests.support import sample_snapshots as samples
from tests.ui.line import manual

ONLY_BOTS = replace(
    samples.WAITING,
    view=replace(samples.WAITING.view, out=(0,)),
    seats=tuple(replace(seat, bot=None if seat.mine else "greedy") for seat in samples.TURN.seats),
)
SCENES = [
    samples.LOBBY,
    replace(samples.LOBBY, lobby=tuple(replace(s, ready=False) for s in samples.LOBBY.lobby)),
    samples.ended(samples.TURN),
    replace(samples.SHUFFLING, must_throw=True),
    samples.PREPARING,
    samples.TURN,
    samples.OPTIONAL,
    samples.CHANCE,
    samples.BLIND,
    replace(samples.TURN, legal=(Jump(), Jump(("4H",)))),
    replace(samples.WAITING, jumps=(Jump(("4H",)),)),
    replace(samples.TURN, legal=(HighOrLow("higher"), HighOrLow("lower"))),
    ONLY_BOTS,
]
# What may come up in any scene, apart from what belongs to a game alone.
TROUBLES = {
    "hosting": True,
    "join_command": "shithead-lan join",
    "must_accept": True,
    "proposal": Proposal("Bo", preset("pub"), False),
    "host_vote": HostVote("Bo", 1, 2, False),
    "newcomer": "Eve",
    "can_host_alone": True,
    "can_take_seat": True,
    "can_wait_longer": True,
    "can_pause": True,
    "cut_off": True,
    "hold": Hold("wait", "Bo", False, 400, 0, 2, False),
    "waiting": Waiting("ready", ("Bo",), 100, 120, True),
}
IN_A_GAME = {"drop_vote": DropVote(1, 0, 2, False), "can_give_up": True}
RANK_KEYS = set("23456789tjkax")


def situations():
    rng = random.Random(1)
    for scene in SCENES:
        troubles = TROUBLES | IN_A_GAME if scene.stage == "playing" else TROUBLES
        for _ in range(60):
            chosen = rng.sample(sorted(troubles), rng.randint(0, len(troubles)))
            yield replace(scene, **{field: troubles[field] for field in chosen})


def test_no_two_actions_on_offer_together_share_a_key_or_take_a_rank():
    seen = set()
    for snapshot in situations():
        on_offer = [
            action for action in ACTIONS.values() if action.keys and action.offered(snapshot)
        ]
        keys = Counter(key for action in on_offer for key in action.keys.split(","))
        assert max(keys.values()) == 1, keys.most_common(1)
        assert not (snapshot.legal and RANK_KEYS & set(keys))
        seen.update(action.name for action in on_offer)
    assert seen == {action.name for action in ACTIONS.values() if action.keys}


def test_every_answer_to_a_prompt_has_a_key_that_works():
    for snapshot in situations():
        for alert in alerts_and_waits(snapshot):
            assert all(o.action.keys and o.action.offered(snapshot) for o in alert.offers)


def test_no_name_or_word_belongs_to_two_actions():
    rows = [action for group in GROUPS.values() for action in group]
    assert len(rows) == len(ACTIONS)
    assert max(Counter(word for action in rows for word in action.words).values()) == 1


@pytest.mark.parametrize("name", [name for name, action in ACTIONS.items() if action.words])
def test_each_word_means_its_action_and_is_in_the_help(name):
    action = ACTIONS[name]
    meant = name if action.command is None else action.command
    assert all(read_line(samples.TURN, word) == meant for word in action.words)
    assert name in "\n".join(whole_help(preset("riot")))


def test_the_manual_lists_todays_actions():
    page = manual.PAGE.read_text("utf-8")
    assert page == manual.with_todays_table(page), "run: python -m tests.ui.line.manual"
