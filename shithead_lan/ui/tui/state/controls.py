"""What the keys and the mouse do during a game."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from shithead_lan.game.cards import RANK_OF, Card
from shithead_lan.game.moves import Blind, IllegalMove, Move, Nominate, PickUp, Play
from shithead_lan.session.model.commands import AskForHint, Command, SubmitMove
from shithead_lan.ui.common.glyphs import with_faces
from shithead_lan.ui.common.move_choice import check_choice, is_needless_pick_up, my_view
from shithead_lan.ui.common.move_parser import read_rank
from shithead_lan.ui.common.wording.narrator import Narrator, StyledText
from shithead_lan.ui.tui.state.selection import ways_to_lay
from shithead_lan.ui.tui.state.view_state import ViewState

RANK_KEYS = "1234567890tjqkax"
_KEY_OF = {rank: rank.lower() for rank in RANK_OF.values()} | {"10": "t 0"}


class Answer(NamedTuple):
    label: str
    keys: str
    action: Callable[[], object]


class Controls:
    """Turns what is selected into a move, or into a remark that says why it cannot be made.

    `ask` puts a question to the person: a title, a note, and the answers.
    """

    def __init__(
        self,
        state: ViewState,
        send: Callable[[Command], None],
        ask: Callable[[str, str, Sequence[Answer]], None],
    ) -> None:
        self._state = state
        self._send = send
        self._ask = ask

    def confirm(self) -> None:
        self.choose(self._state.selection.move(self._state.snapshot) or PickUp())

    def pick_up(self) -> None:
        self.choose(self._state.selection.pick_up(self._state.snapshot))

    def choose(self, move: Move, *, sure: bool = False) -> None:
        snapshot = self._state.snapshot
        try:
            check_choice(snapshot, move)
        except IllegalMove as refusal:
            return self._refuse(str(refusal))
        if not sure and is_needless_pick_up(snapshot.legal, move):
            no = Answer("No, go back", "n", lambda: None)
            yes = self._answer("Yes, pick it up", "y p", move)
            return self._ask("Pick up?", "You have a card that fits.", [no, yes])
        ways = ways_to_lay(snapshot, move.cards) if isinstance(move, Play) else []
        if not sure and len(ways) > 1:
            answers = [self._rank_answer(play) for play in ways]
            return self._ask("Count it as", "Choose the rank that it stands for.", answers)
        self._state.chose()
        return self._send(SubmitMove(move, snapshot.decision_id))

    def jump(self) -> None:
        snapshot = self._state.snapshot
        self._send(SubmitMove(self._state.selection.jump(snapshot), snapshot.decision_id))

    def _rank_answer(self, play: Play) -> Answer:
        if play.rank is None:
            return self._answer("itself", "x", play)
        name = Narrator.of(self._state.snapshot).rank(play.rank)
        return self._answer(name, _KEY_OF[play.rank], play)

    def _answer(self, label: str, keys: str, move: Move) -> Answer:
        asked = self._state.snapshot

        def choose() -> None:
            # A turn limit can move for me while the question is open.
            now = self._state.snapshot
            is_same = (now.decision_id, now.view) == (asked.decision_id, asked.view)
            if is_same and not self._state.pacer.behind:
                self.choose(move, sure=True)

        return Answer(label, keys, choose)

    def touch_card(self, card: Card, raised: bool) -> None:
        if self._jump_with(card):
            return
        if raised:
            self.confirm()
        else:
            self._state.selection.add(self._state.snapshot, card)

    def touch_stack(self, cards: tuple[Card, ...], raised: bool) -> None:
        if self._jump_with(cards[0]):
            return
        if raised:
            self.confirm()
        else:
            self._state.selection.take_rank(self._state.snapshot, RANK_OF[cards[0]])

    def _jump_with(self, card: Card) -> bool:
        """Jumping in is a race, so one click on such a card is enough."""
        snapshot = self._state.snapshot
        if not snapshot.jumps:
            return False
        jump = self._state.selection.jump(snapshot)
        if RANK_OF[card] not in map(RANK_OF.get, jump.cards):
            return False
        self.jump()
        return True

    def touch(self, move: Blind | Nominate) -> None:
        """The first click points, and the second chooses."""
        snapshot = self._state.snapshot
        selection = self._state.selection
        if selection.pointed(snapshot) == move:
            self.choose(move)
        else:
            selection.point_at(snapshot, move)

    def hint(self) -> None:
        try:
            my_view(self._state.snapshot)
        except IllegalMove as refusal:
            return self._refuse(str(refusal))
        if not self._state.snapshot.hints:
            return self._refuse("the host has turned hints off")
        self._state.remark = StyledText("Thinking…", "quiet")
        return self._send(AskForHint())

    def type_rank(self, key: str, last_key: str) -> None:
        snapshot = self._state.snapshot
        selection = self._state.selection
        swap = self._state.swap
        if isinstance(selection.pointed(snapshot), Blind) and key.isdigit():
            return selection.point_at(snapshot, Blind(int(key) - 1))
        ones = snapshot.rules.aces == "low"
        if (key == "0" and last_key == "1" and not ones) or (swap and not snapshot.legal):
            return None
        if key == "0" and last_key == "1" and swap and "A" in map(RANK_OF.get, swap.cards):
            # That 1 was the start of a 10, so the one that it moved goes back.
            swap.toggle(swap.cursor)
        rank = "10" if key == "0" or (key == "1" and not ones) else read_rank(key)
        assert rank
        if not (swap.type_rank(rank) if swap else selection.type_rank(snapshot, rank)):
            self._refuse(f"you have no {Narrator.of(snapshot).rank(rank)} to choose from")
        return None

    def _refuse(self, reason: str) -> None:
        self._state.remark = StyledText(with_faces(self._state.snapshot.rules, reason), "bad")
