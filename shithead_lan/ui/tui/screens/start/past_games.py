"""The list of finished games, each of which opens as a replay."""

import asyncio
import time
from functools import partial
from pathlib import Path
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType

from shithead_lan.errors import Failure
from shithead_lan.session.model.snapshot import Result
from shithead_lan.store.records import read_replay, records_of
from shithead_lan.store.scores import read_scores
from shithead_lan.text import counted
from shithead_lan.ui.tui.base.canvas_view import table_app
from shithead_lan.ui.tui.base.dialogs import TextDialog
from shithead_lan.ui.tui.base.menu import Menu, Row
from shithead_lan.ui.tui.base.screen import BaseScreen
from shithead_lan.ui.tui.screens.replay import ReplayScreen


class PastGamesScreen(BaseScreen[None]):
    DEFAULT_CSS = "PastGamesScreen Menu { height: 1fr; margin: 1 1 0 1; }"
    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape,q", "close", "back")]

    def __init__(self) -> None:
        super().__init__()
        self._is_loading = False

    def heading(self) -> tuple[str, str]:
        return "Past games", "opening…" if self._is_loading else "winner first, loser last"

    def compose_body(self) -> ComposeResult:
        rows = self._games() or [Row("", "No game has been finished here yet.")]
        yield Menu(lambda: rows)

    def _games(self) -> list[Row]:
        """Those that still have a record, newest first."""
        app = table_app(self)
        results = read_scores(app.warn).results()[::-1]
        with app.warning_on_failure():
            found = zip(results, records_of(result.id for result in results), strict=True)
            return [self._row(result, record) for result, record in found if record]
        return []

    def _row(self, result: Result, record: Path) -> Row:
        order = ", ".join(result.players[seat].name for seat in result.ranking)
        order = order or f"{counted(len(result.players), 'player')}, void"
        about = f"game {result.game} · {result.rules} · {order}"
        return Row(_when(result.time), about, partial(self._open, record), id=result.id)

    def _open(self, record: Path) -> None:
        if not self._is_loading:
            self._is_loading = True
            self.run_worker(self._load(record))

    async def _load(self, record: Path) -> None:
        """Reading a record checks every proof in it, which takes a moment."""
        try:
            replay = await asyncio.to_thread(read_replay, record, table_app(self).warn)
        except Failure as failure:
            self.show(TextDialog("This game cannot be shown", [str(failure)]))
        else:
            self.show(ReplayScreen(replay))
        self._is_loading = False


def _when(seconds: int) -> str:
    try:
        return time.strftime("%Y-%m-%d %H:%M", time.localtime(seconds))
    except (OverflowError, OSError, ValueError):  # The host's clock may say anything.
        return "some time"
