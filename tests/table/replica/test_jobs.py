"""Work that is done ahead of time, or in another thread, changes no outcome."""

import pytest
from msgspec.structs import replace

from shithead_lan.deal import private_deck
from shithead_lan.table.log.state import Cheating, LogState
from shithead_lan.table.replica.writer import EntryWriter
from shithead_lan.table.wire import steps
from tests.support.scripted_log import ScriptedLog
from tests.table.games import short


@pytest.fixture
def deal(toy_world):
    deal = ScriptedLog(toy_world(1, short("classic"), [1, 1, 1]))
    deal.play_until("shuffle")
    return deal


def forbid(monkeypatch, owner, name):
    monkeypatch.setattr(owner, name, lambda *_: pytest.fail(f"{name} was called again"))


@pytest.mark.parametrize("cards", [52, 51], ids=["valid", "cheating"])
def test_a_check_made_ahead_changes_nothing_and_is_not_repeated(deal, monkeypatch, cards):
    entry = deal.next_entry(lambda step: replace(step, cards=step.cards[:cards]))
    verdict = deal.log.checking(entry)()
    assert (deal.log.child(deal.head), deal.log.proofs) == (None, {})
    deal.log.keep(verdict)
    forbid(monkeypatch, LogState, "after")
    deal.log.add(entry)
    assert (deal.log.child(deal.head) is None) == (0 in deal.log.proofs) == (cards == 51)
    assert deal.log.checking(entry) is None


def test_a_shuffle_made_beside_the_check_of_the_one_before_is_used(deal, monkeypatch):
    writer = deal.writers[1]
    state = deal.head.state
    entry = deal.next_entry()
    writer.keep(writer.preparing(state)())
    assert writer.preparing(state) is None
    assert deal.writers[2].shuffling_early(state, entry) is None
    forbid(monkeypatch, private_deck.Prepared, "__init__")
    writer.keep(writer.shuffling_early(state, entry)())
    deal.add(entry)
    forbid(monkeypatch, private_deck, "finish_shuffle")
    deal.add(deal.next_entry())
    assert deal.head.state.due[:2] == ("shuffle", 2)


def test_work_on_a_shuffle_that_was_refused_is_never_published(deal):
    writer = deal.writers[1]
    state = deal.head.state
    marked = deal.next_entry(lambda step: replace(step, cards=step.cards[::-1]))
    writer.keep(writer.preparing(state)())
    wasted = writer.shuffling_early(state, marked)()
    writer.keep(wasted)
    deal.add(deal.next_entry())
    entry = deal.next_entry()
    assert entry.step.proof[:64] != wasted.proof[:64], "randomness was used twice"
    deal.add(entry)
    assert not deal.log.proofs


def test_a_peer_neither_saves_nor_sends_an_entry_of_its_own_that_fails(toy_world, monkeypatch):
    world = toy_world(1, short("classic"), [1, 1])
    monkeypatch.setattr(EntryWriter, "step", lambda *_: steps.Commit("00" * 32, "", ""))
    machine = world.players[0]
    machine.boot()
    with pytest.raises(Cheating):
        machine.peer.write(0)
    assert (machine.effects, machine.peer.log.proofs) == ([], {})
