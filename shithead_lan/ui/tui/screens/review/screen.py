"""Going through one seat's game with the coach: the graph, each move, and what was better."""

from collections.abc import Callable
from functools import partial
from typing import ClassVar

from textual.binding import Binding, BindingType
from textual.worker import get_current_worker

from shithead_lan.errors import Failure
from shithead_lan.game.replay import Replay
from shithead_lan.game.review import Review
from shithead_lan.ui.tui.base.dialogs import ChoiceDialog
from shithead_lan.ui.tui.base.menu import Row
from shithead_lan.ui.tui.base.screen import CanvasScreen
from shithead_lan.ui.tui.canvas import Box, Canvas
from shithead_lan.ui.tui.screens.help import help_dialog
from shithead_lan.ui.tui.screens.review.layout import paint_progress, paint_review

Progress = Callable[[int, int], None]
ShowDraft = Callable[[Review, frozenset[int]], None]
Reviewer = Callable[[Replay, int, Progress, ShowDraft], Review]

_KEYS = (
    "→ ←      your next or previous move   Enter   the next costly move",
    "1 2 3    the costliest moves          s       review another seat",
    "A move is judged only by what its player could see.",
)


def review_with_coach(
    replay: Replay, seat: int, progress: Progress, show_draft: ShowDraft
) -> Review:
    # The coach needs numpy, which is slow to import.
    from shithead_lan.players.coach.review import review_game

    return review_game(replay, seat, progress, show_draft)


class _CalledOff(Exception):
    pass


class ReviewScreen(CanvasScreen[int]):
    """Dismisses with the replay's frame for the move on show.

    It opens on `seat`, and calls only seat `me` "you".
    `load` and `reviewer` take seconds, so they run in a thread, which ends with the screen.
    """

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter,tab,down,space", "next_costly(1)", "next costly move"),
        Binding("up,shift+tab", "next_costly(-1)", show=False),
        *(Binding(str(rank + 1), f"costly({rank})", show=False) for rank in range(3)),
        Binding("right", "step(1)", "every move", key_display="←→"),
        Binding("left", "step(-1)", show=False),
        Binding("s", "choose_seat", "other seat", tooltip="Review another seat"),
        Binding("question_mark,f1", "help", "help", key_display="?", tooltip="Help"),
        Binding("escape,q", "close", "close"),
    ]

    def __init__(
        self, load: Callable[[], Replay], reviewer: Reviewer, seat: int, me: int | None
    ) -> None:
        super().__init__()
        self.at = 0
        self._load = load
        self._reviewer = reviewer
        self._seat = seat
        self._me = me
        self._replay: Replay | None = None
        self._reviews: dict[int, Review] = {}
        # For each seat, the numbers of the moves that are only estimated so far.
        self._pending: dict[int, frozenset[int]] = {}
        self._progress = (0, 0)
        self._problem = ""

    @property
    def review(self) -> Review | None:
        return self._reviews.get(self._seat)

    def on_mount(self) -> None:
        self._turn_to(self._seat)

    def _turn_to(self, seat: int) -> None:
        self._seat = seat
        self.at = 0
        self._progress = (0, 0)
        self._problem = ""
        self.workers.cancel_node(self)
        if self.review:
            self._show_costliest()
        if not self.review or self._pending[seat]:
            self.run_worker(partial(self._work, seat), thread=True)

    def _work(self, seat: int) -> None:
        worker = get_current_worker()

        def progress(done: int, total: int) -> None:
            if worker.is_cancelled:
                raise _CalledOff
            self._progress = done, total
            self.wake()

        def show(review: Review, pending: frozenset[int]) -> None:
            self.call_later(self._take_in, review, pending)

        try:
            self._replay = self._replay or self._load()
            show(self._reviewer(self._replay, seat, progress, show), frozenset())
        except Failure as failure:
            self._problem = str(failure)
            self.wake()
        except _CalledOff:
            pass

    def _take_in(self, review: Review, pending: frozenset[int]) -> None:
        """The screen follows the costliest move so far, unless the person has moved from it."""
        follows = self.at == next(iter(self._costliest()), 0)
        self._reviews[review.seat] = review
        self._pending[review.seat] = pending
        if follows:
            self._show_costliest()
        self.redraw()

    def _show_costliest(self) -> None:
        self.at = 0
        self.action_costly(0)

    def heading(self) -> tuple[str, str]:
        replay = self._replay
        review = self.review
        title = (
            f"Review · {replay.players[self._seat]} · {replay.rules.name}" if replay else "Review"
        )
        return (
            title,
            f"move {self.at + 1} of {len(review.moves)}" if review and review.moves else "",
        )

    def paint_body(self, canvas: Canvas, box: Box) -> None:
        if self._replay and self.review:
            pending = self._pending[self._seat]
            paint_review(
                canvas, box, self._replay, self.review, self._me, self.at, self._go_to, pending
            )
        else:
            paint_progress(canvas, box, *self._progress, self._problem)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        moves = self.review.moves if self.review else ()
        applies = {
            "next_costly": set(self._costliest()) - {self.at},
            "costly": moves,
            "step": moves,
            "choose_seat": self._replay,
            "help": self._replay,
        }
        return bool(applies.get(action, True))

    def _costliest(self) -> list[int]:
        return [move.number - 1 for move in self.review.costliest()] if self.review else []

    def _go_to(self, at: int) -> None:
        self.at = max(0, min(at, len(self.review.moves) - 1 if self.review else 0))

    def action_step(self, step: int) -> None:
        self._go_to(self.at + step)

    def action_costly(self, rank: int) -> None:
        self.at = dict(enumerate(self._costliest())).get(rank, self.at)

    def action_next_costly(self, step: int) -> None:
        costliest = self._costliest()
        rank = costliest.index(self.at) + step if self.at in costliest else 0
        self.action_costly(rank % len(costliest))

    def action_choose_seat(self) -> None:
        assert self._replay
        rows = [
            Row(name, "", partial(self._turn_to, seat), str(seat + 1))
            for seat, name in enumerate(self._replay.players)
        ]
        self.show(ChoiceDialog("Whose game?", rows, at=self._seat))

    def action_help(self) -> None:
        assert self._replay
        self.show(help_dialog(self._replay.rules, _KEYS))

    def action_close(self) -> None:
        moves = self.review.moves if self.review else ()
        self.close(moves[self.at].frame if moves else None)
