"""Sharing tasks among processes, with Ctrl-C as an orderly way to stop.

Workers write no file and print nothing: all that they have to say goes to the main process.
"""

import multiprocessing
import os
import signal
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager, suppress
from multiprocessing.connection import wait
from pathlib import Path
from queue import SimpleQueue
from threading import Event, Lock, Thread
from typing import Any, Generic, TypeVar

from shithead_lan.errors import Failure
from shithead_lan.players.base import Warn
from shithead_lan.players.external.transcript import LogFile, LogTarget

Task = TypeVar("Task")
News = TypeVar("News")

_POLL_SECONDS = 0.1


class _Stopped(Exception):
    """Unwinds a task once the pool has been told to stop."""


class Job(Generic[News]):
    """What a task may use, in whichever process it runs: `report`, the bot `log`, `checkpoint`."""

    def __init__(self, report: Callable[[News], None], log: LogTarget | None, stop: Event) -> None:
        self.report = report
        self.log = log
        self._stop = stop

    def checkpoint(self) -> None:
        """Abandon the task here if the pool has been told to stop."""
        if self._stop.is_set():
            raise _Stopped


class Pool:
    """Runs tasks in up to `jobs` processes, or with one job in this one. Made by `open_pool`."""

    def __init__(self, jobs: int, log: LogFile | None) -> None:
        self.jobs = jobs
        self._log = log
        self.stop = Event()

    def run(
        self,
        work: Callable[[Task, Job[News]], None],
        tasks: Sequence[Task],
        report: Callable[[News], None],
    ) -> None:
        """Begin the tasks in order, until they are done or `stop` is set.

        `work`, the tasks and the news are pickled. A Failure in a task is raised here.
        """
        if self.stop.is_set():
            return
        jobs = min(self.jobs, len(tasks))
        if jobs > 1:
            with _workers(work, jobs, self._log is not None) as pipes:
                self._dispatch(pipes, deque(tasks), report)
            return
        job = Job(report, self._log.append if self._log else None, self.stop)
        with suppress(_Stopped):
            for task in tasks:
                job.checkpoint()
                work(task, job)

    def _dispatch(
        self, pipes: list[Any], tasks: deque[Task], report: Callable[[News], None]
    ) -> None:
        """A worker sends None when it is free, bytes for the log, a Failure, or else news."""
        asked_to_stop = False
        while pipes:
            if self.stop.is_set() and not asked_to_stop:
                asked_to_stop = True
                tasks.clear()
                for pipe in pipes:
                    _send(pipe, None)
            for pipe in wait(pipes, _POLL_SECONDS):
                match _receive(pipe):
                    case None if tasks:
                        _send(pipe, tasks.popleft())
                    case None:
                        pipes.remove(pipe)
                    case bytes() as lines if self._log:
                        self._log.append(lines)
                    case Failure() as failure:
                        raise failure
                    case news:
                        report(news)


@contextmanager
def open_pool(jobs: int, log: Path | None, warn: Warn) -> Iterator[Pool]:
    """A pool whose `stop` is set by Ctrl-C. For the main thread only."""
    with ExitStack() as stack:
        pool = Pool(jobs, stack.enter_context(closing(LogFile(log, warn))) if log else None)
        stack.enter_context(_on_ctrl_c(lambda *_: pool.stop.set()))
        yield pool


@contextmanager
def _on_ctrl_c(handler: Any) -> Iterator[None]:
    before = signal.signal(signal.SIGINT, handler)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, before)


@contextmanager
def _workers(work: Callable[..., None], jobs: int, logs: bool) -> Iterator[list[Any]]:
    """A pipe to each of some new processes. They end when their pipes close."""
    # Spawn is the one start method that every platform has, and it is safe beside threads.
    context = multiprocessing.get_context("spawn")
    pipes: list[Any] = []
    with ExitStack() as joining, ExitStack() as hanging_up:
        # Or a worker would import a select.py that lies in this folder. Bots get the old value.
        safe_path = _set_safe_path("1")
        joining.callback(_set_safe_path, safe_path)
        for _ in range(jobs):
            ours, theirs = context.Pipe()
            pipes.append(hanging_up.enter_context(ours))
            worker = context.Process(target=_serve, args=(work, theirs, logs, safe_path))
            # A POSIX worker inherits this, so Ctrl-C cannot catch it while it is still importing.
            with theirs, _on_ctrl_c(signal.SIG_IGN):
                worker.start()
            joining.callback(worker.join)
        yield pipes


def _set_safe_path(value: str | None) -> str | None:
    before = os.environ.pop("PYTHONSAFEPATH", None)
    if value is not None:
        os.environ["PYTHONSAFEPATH"] = value
    return before


def _send(pipe: Any, message: object) -> None:
    with suppress(OSError):  # Reading from the pipe shows that the other end has gone.
        pipe.send(message)


def _receive(pipe: Any) -> Any:
    try:
        return pipe.recv()
    except (EOFError, OSError):
        return Failure("One of the arena's processes died. Try again with --jobs 1 to see why.")


def _serve(work: Callable[..., None], pipe: Any, logs: bool, safe_path: str | None) -> None:
    """Do each task that comes down the pipe, until None comes or it closes."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    _set_safe_path(safe_path)
    stop = Event()
    sending = Lock()
    tasks: SimpleQueue[object] = SimpleQueue()

    def listen() -> None:
        # The pipe also closes if the main process is killed.
        with suppress(EOFError, OSError):
            while (task := pipe.recv()) is not None:
                tasks.put(task)
        stop.set()
        tasks.put(None)

    def send(message: object) -> None:
        with sending:
            _send(pipe, message)

    Thread(target=listen, daemon=True).start()
    send(None)
    while (task := tasks.get()) is not None:
        try:
            with suppress(_Stopped):
                work(task, Job(send, send if logs else None, stop))
        except Failure as failure:
            send(failure)
        send(None)
