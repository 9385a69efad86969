"""How far a run of games, or a review, has got, on stderr."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

from rich import progress
from rich.console import Console

from shithead_lan.cli.output import warn

_REDRAW_SECONDS = 0.1
_QUIET_SECONDS = 10


class Progress:
    """A bar on a terminal, and a line now and then elsewhere. Warnings go through it."""

    def __init__(self, bar: progress.Progress | None) -> None:
        self._bar = bar
        self._task = bar.add_task("", visible=False) if bar else None
        self._shown_at = time.monotonic()
        self._first: tuple[float, int] | None = None

    def show(self, done: int, total: int, of_what: str = "games") -> None:
        now = time.monotonic()
        pause = _REDRAW_SECONDS if self._bar else _QUIET_SECONDS
        # The pace is taken from the first news on, so that starting the bots does not count.
        self._first = self._first or (now, done)
        began, done_then = self._first
        if not done_then < done < total or now - self._shown_at < pause:
            return
        self._shown_at = now
        left = (now - began) * (total - done) / (done - done_then)
        text = f"{done:,} of {total:,} {of_what}, about {left:,.0f} s to go"
        if self._bar and self._task is not None:
            self._bar.update(
                self._task,
                completed=done,
                total=total,
                description=text,
                visible=True,
                refresh=True,
            )
        else:
            warn(text)

    def warn(self, text: str) -> None:
        if self._bar:
            self._bar.console.out(text, highlight=False)
        else:
            warn(text)


@contextmanager
def open_progress(with_bar: bool = True) -> Iterator[Progress]:
    console = Console(stderr=True)
    if not (with_bar and console.is_interactive):
        yield Progress(None)
        return
    # No thread redraws it: that would take time from a bot that is thinking in this process.
    with progress.Progress(
        progress.BarColumn(bar_width=24),
        progress.TextColumn("{task.description}"),
        console=console,
        auto_refresh=False,
        transient=True,
        redirect_stdout=False,
        redirect_stderr=False,
    ) as bar:
        yield Progress(bar)
