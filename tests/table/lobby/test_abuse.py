"""What a linked guest can send, and what it costs."""

import msgspec
import pytest

from shithead_lan import limits
from shithead_lan.session.model.commands import LeaveTable, Say
from shithead_lan.session.model.snapshot import Said
from shithead_lan.table.effects import Send
from shithead_lan.table.wire import codec
from shithead_lan.table.wire.messages import Chat, Want
from tests.support import memory_lan
from tests.support.memory_computer import TABLE
from tests.support.memory_lan import (
    QUICK_RULES,
    after_a_game,
    hosts,
    mid_game,
    stop_thinking,
)

lan = memory_lan.lan


def presence_of(guest):
    return guest.table.membership.presences[guest.key]


def edited(guest, **changes):
    """The guest's presence with values that its own types would refuse."""
    fields = msgspec.to_builtins(presence_of(guest)) | {"count": 2**50} | changes
    del fields["sig"]
    return codec.encode(fields | {"sig": guest.signer.signature_of(codec.encode(fields))})


ABUSES = {
    "junk": lambda guest: [b"\xff\x00junk"],
    "huge": lambda guest: [b" " * limits.LINE_BYTES + edited(guest)],
    "nested": lambda guest: [b'{"x":' + b"[" * 100_000],
    "another table": lambda guest: [edited(guest, table="8" * 32)],
    "escape in a name": lambda guest: [edited(guest, name="\x1b[2J")],
    "escape in a proposal": lambda guest: [
        edited(guest, proposal=msgspec.to_builtins(QUICK_RULES) | {"name": "\x1b[2J"})
    ],
    "long name": lambda guest: [edited(guest, name="x" * (limits.NAME_CHARACTERS + 1))],
    "wrong signature": lambda guest: [edited(guest).replace(b"Sue", b"Zoe")],
    "repeats": lambda guest: [codec.encode(presence_of(guest))] * 3000,
    "wants": lambda guest: (
        [codec.encode(Want(guest.game.config.id, (guest.game.head.hash,)))] * 300
    ),
    "new presences": lambda guest: [edited(guest, count=2**50 + n) for n in range(2500)],
}


@pytest.mark.parametrize("abuse", ABUSES)
def test_abuse_costs_the_link_and_the_table_nothing(lan, abuse):
    ann, bo = mid_game(lan, "Ann", "Bo")
    sue = lan.join("Sue", "watcher")
    lan.run(2)
    for line in ABUSES[abuse](sue):
        lan.send(sue, Send(line, to=ann.key))
    sue.kill()
    stop_thinking(bo)
    lan.run(1)
    assert [(hang_up.link, hang_up.misbehaved) for hang_up in ann.hung_up_on] == [(sue.key, True)]
    assert bo.hung_up_on == []
    assert [result.audit for result in ann.results + bo.results] == ["clean", "clean"]


def test_guests_who_keep_changing_their_names_do_not_make_the_host_flood(lan):
    ann = lan.host("Ann")
    bo = lan.join("Bo")
    fidgets = [lan.join("Cy"), lan.join("Di")]
    lan.run(2.1)
    before = bo.table.lobby.count
    for n in range(30):
        for fidget in fidgets:
            lan.forge(fidget, presence_of(fidget), count=2**50 + n, name=f"Name {n}")
    assert 0 < bo.table.lobby.count - before < 15
    assert ann.hung_up_on == bo.hung_up_on == []


def test_chat_is_limited_whatever_the_sender_runs(lan):
    ann = lan.host("Ann")
    bo = lan.join("Bo")
    lan.run(2)
    ann.send(*[Say("hello")] * 6)
    assert ann.was_told("too much chat")
    for n in range(40):
        lan.forge(bo, Chat(TABLE, 2**50 + n, "spam", author=bo.key))
    said = [news.text for news in ann.news if isinstance(news, Said)]
    assert (said.count("hello"), said.count("spam")) == (5, 3 * limits.CHATS_A_SECOND)


def test_a_link_that_never_says_who_it_is_is_closed(lan):
    ann = lan.host("Ann")
    for n in range(limits.SPECTATORS):
        ann.table.linked(f"{n:064}", lan.now)
    assert ann.table.refusal_for("f" * 64) == "crowded"
    lan.run(limits.SILENCE_SECONDS + 1)
    assert len(ann.hung_up_on) == limits.SPECTATORS
    assert ann.table.refusal_for("f" * 64) is None


def usurp(lan, thief, **claims):
    """Its own program is stopped, and all that it says from now on is forged."""
    lobby = thief.table.lobby
    presence = presence_of(thief)
    thief.asleep = True
    for n in range(5):
        lan.forge(thief, lobby, author=thief.key, count=2**50 + n, **claims)
        lan.forge(thief, presence, host=thief.key, votes_against=lobby.author, count=2**50 + n)
        lan.run(1)


@pytest.mark.parametrize("usurper", ["newcomer", "heir"])
@pytest.mark.parametrize("others_stay", [True, False])
def test_nobody_takes_the_table_from_a_host_who_is_here(lan, usurper, others_stay):
    ann, bo, cy = after_a_game(lan, "Ann", "Bo", "Cy")
    di = lan.join("Di")
    if not others_stay:
        cy.send(LeaveTable())
    lan.run(2)
    thief, witness = (di, bo) if usurper == "newcomer" else (bo, di)
    usurp(lan, thief, number=99, heirs=(thief.key,))
    assert hosts(ann, witness) == {ann.key}


def test_a_guest_who_has_been_here_all_along_cannot_change_the_count_of_games(lan):
    ann, bo, _ = after_a_game(lan, "Ann", "Bo", "Cy")
    lan.run(limits.SILENCE_SECONDS)
    usurp(lan, bo, number=99, heirs=(bo.key,))
    assert ann.table.lobby.number == 1


def test_an_earlier_host_who_has_settled_as_a_guest_cannot_take_the_table_back(lan):
    ann, bo, cy = after_a_game(lan, "Ann", "Bo", "Cy")
    ann.send(LeaveTable())
    lan.run(1)
    ann.open()
    lan.run(limits.SILENCE_SECONDS + 4)
    usurp(lan, ann, heirs=(ann.key,))
    assert hosts(bo, cy) == {bo.key}
