"""A program and its descendants, which end together, even if this process is killed outright.

The group is not the terminal's, so Ctrl-C reaches only us and we end the program in good order.
"""

import os
import shutil
import subprocess
import sys
from contextlib import suppress
from typing import Any

from shithead_lan.players.external.program import Program

_IS_BUNDLED = getattr(sys, "frozen", False)


def _spawn(program: Program, **options: Any) -> "subprocess.Popen[bytes]":
    pipe = subprocess.PIPE
    # Forgetting to flush is the commonest fault, and Python bots can be spared it.
    env = dict(program.environment or os.environ)
    env |= {"PYTHONUNBUFFERED": "1", "PYTHONIOENCODING": "utf-8"}
    if _IS_BUNDLED:
        # PyInstaller points these at the bundle's own libraries, which would break a bot.
        env["PYINSTALLER_RESET_ENVIRONMENT"] = "1"
        env.pop("LD_LIBRARY_PATH", None)
        if "LD_LIBRARY_PATH_ORIG" in env:
            env["LD_LIBRARY_PATH"] = env.pop("LD_LIBRARY_PATH_ORIG")
    return subprocess.Popen(
        _located(program),
        bufsize=0,
        stdin=pipe,
        stdout=pipe,
        stderr=pipe,
        cwd=program.folder,
        env=env,
        **options,
    )


def _located(program: Program) -> list[str]:
    """Windows would look only for an .exe, so missing npx.cmd, and not in the program's folder."""
    first, *rest = program.arguments
    if sys.platform == "win32":
        in_folder = program.folder and shutil.which(str(program.folder / first))
        first = in_folder or shutil.which(first) or first
    return [first, *rest]


if sys.platform == "win32":
    import ctypes
    from collections.abc import Iterator
    from contextlib import contextmanager
    from ctypes import wintypes

    _CREATE_SUSPENDED = 0x4
    _EXTENDED_LIMIT_INFORMATION = 9
    _KILL_ON_JOB_CLOSE = 0x2000

    class _JobLimits(ctypes.Structure):
        """JOBOBJECT_EXTENDED_LIMIT_INFORMATION, of which only the flags are set."""

        _fields_ = (
            ("time_limits", ctypes.c_int64 * 2),
            ("flags", wintypes.DWORD),
            ("working_set", ctypes.c_size_t * 2),
            ("process_limit", wintypes.DWORD),
            ("affinity", ctypes.c_size_t),
            ("classes", wintypes.DWORD * 2),
            ("io_counters", ctypes.c_uint64 * 6),
            ("memory", ctypes.c_size_t * 4),
        )

    _kernel = ctypes.WinDLL("kernel32", use_last_error=True)
    _kernel.CreateJobObjectW.restype = wintypes.HANDLE

    @contextmanager
    def _without_bundled_libraries() -> Iterator[None]:
        """A child inherits the folder of DLLs that PyInstaller has set."""
        if not _IS_BUNDLED:
            yield
            return
        _kernel.SetDllDirectoryW(None)
        try:
            yield
        finally:
            _kernel.SetDllDirectoryW(vars(sys)["_MEIPASS"])

    class ProcessGroup:
        """A job object: Windows ends its processes when our handle to it closes."""

        def __init__(self, program: Program) -> None:
            # Suspended, so that it starts no child before it is in the job.
            flags = subprocess.CREATE_NEW_PROCESS_GROUP | _CREATE_SUSPENDED
            with _without_bundled_libraries():
                self.process = _spawn(program, creationflags=flags)
            handle = wintypes.HANDLE(int(vars(self.process)["_handle"]))
            self._job = wintypes.HANDLE(_kernel.CreateJobObjectW(None, None))
            limits = _JobLimits(flags=_KILL_ON_JOB_CLOSE)
            _kernel.SetInformationJobObject(
                self._job, _EXTENDED_LIMIT_INFORMATION, ctypes.byref(limits), ctypes.sizeof(limits)
            )
            _kernel.AssignProcessToJobObject(self._job, handle)
            ctypes.WinDLL("ntdll").NtResumeProcess(handle)

        def terminate(self) -> None:
            self.process.terminate()

        def kill(self) -> None:
            _kernel.CloseHandle(self._job)
            with suppress(OSError):
                self.process.kill()
            self.process.wait()

else:
    import signal

    # Its stdin is a pipe that only we hold open, so `read` returns when we die, however we die.
    _GUARD = ("/bin/sh", "-c", "trap '' HUP INT TERM; read line; kill -s KILL 0")

    class ProcessGroup:
        """Led by a guard, which also keeps the group's id from being reused until we are done."""

        def __init__(self, program: Program) -> None:
            nowhere = subprocess.DEVNULL
            # With no environment, a bundle's libraries cannot get into the shell.
            self._guard = subprocess.Popen(
                _GUARD,
                stdin=subprocess.PIPE,
                stdout=nowhere,
                stderr=nowhere,
                process_group=0,
                env={},
            )
            try:
                self.process = _spawn(program, process_group=self._guard.pid)
            except BaseException:
                self._guard.communicate()
                raise

        def terminate(self) -> None:
            self._signal(signal.SIGTERM)

        def kill(self) -> None:
            self._signal(signal.SIGKILL)
            self.process.kill()
            self.process.wait()
            self._guard.communicate()

        def _signal(self, number: int) -> None:
            # Wrappers such as `timeout` move to a group of their own, which has their id.
            unreaped = [self.process.pid] if self.process.returncode is None else []
            for group in (self._guard.pid, *unreaped):
                # macOS refuses to signal a group in which every process has ended.
                with suppress(ProcessLookupError, PermissionError):
                    os.killpg(group, number)
