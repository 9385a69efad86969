"""Under random rules, the card table's keys can make every legal move."""

from unittest import mock

from textual.actions import parse
from textual.binding import Binding

from shithead_lan.game.cards import RANK_OF
from shithead_lan.game.moves import Blind, Chance, HighOrLow, Jump, Nominate, PickUp, Prepare
from shithead_lan.game.rules.rulebook import rulebook_for
from shithead_lan.ui.tui.screens.session.game_pane import GamePane
from shithead_lan.ui.tui.state.selection import places_of
from shithead_lan.ui.tui.state.view_state import ViewState
from tests.support.choices import in_any_order, offered_moves

MOST_PRESSES = 40


class Keyboard:
    """The card table's own bindings, with no app round them, since there are thousands of moves."""

    def __init__(self, snapshot):
        self.sent = []
        self.answers = []
        self.state = ViewState(pace=0)
        self.state.receive(snapshot)
        self.state.advance(everything=True)
        with mock.patch.object(GamePane, "_ask", self._ask):
            self._pane = GamePane(self.state, self.sent.append, catch_up=lambda: False)

    def _ask(self, title, note, answers):
        self.answers = answers

    def press(self, key):
        if self.answers:
            [answer] = [answer for answer in self.answers if key in answer.keys.split()]
            self.answers = []
            return answer.action()
        if self._pane.take_key(key):
            return None
        for binding in Binding.make_bindings(GamePane.BINDINGS):
            _, name, parameters = parse(binding.action)
            if binding.key == key and self._pane.check_action(name, parameters):
                return getattr(self._pane, f"action_{name}")(*parameters)

    def press_until(self, key, is_there):
        for _ in range(MOST_PRESSES):
            if is_there():
                return
            self.press(key)


def kinds(snapshot, cards):
    """Suits with no power of their own are all one."""
    powers = rulebook_for(snapshot.rules).powers
    return sorted((RANK_OF[card], sorted(powers[card])) for card in cards)


def rank_key(rank):
    return "t" if rank == "10" else rank.lower()


def make(keys, snapshot, move):
    selection = keys.state.selection
    match move:
        case Prepare(cards):
            swap = keys.state.swap
            for place in range(len(swap.cards)):
                if (place in swap.up) != (place in places_of(cards, swap.cards)):
                    keys.press("up")
                keys.press("right")
            keys.press("enter")
        case Blind() | Nominate():
            keys.press_until("right", lambda: selection.pointed(snapshot) == move)
            keys.press("enter")
        case Chance():
            keys.press("s")
        case HighOrLow(call):
            keys.press("up" if call == "higher" else "down")
        case Jump(()):
            keys.press("n")
        case _:
            wanted = kinds(snapshot, move.cards)
            if wanted:
                key = rank_key(RANK_OF[move.cards[0]])
                keys.press_until(key, lambda: kinds(snapshot, selection.cards(snapshot)) == wanted)
            lay(keys, snapshot, move)


def lay(keys, snapshot, move):
    if isinstance(move, PickUp):
        keys.press("p")
        answer = "y"
    else:
        keys.press("tab" if snapshot.jumps else "enter")
        answer = rank_key(getattr(move, "rank", None) or "X")
    if keys.answers:
        keys.press(answer)


def test_under_random_rules_every_legal_move_can_be_made_with_the_keys():
    for snapshot, move in offered_moves():
        keys = Keyboard(snapshot)
        make(keys, snapshot, move)
        assert len(keys.sent) == 1, (move, keys.state.remark)
        made = in_any_order(keys.sent[0].move)
        wanted = in_any_order(move)
        for fields in (made, wanted):
            fields["cards"] = kinds(snapshot, fields.get("cards", ()))
        assert made == wanted
