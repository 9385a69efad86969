"""Confining a program that nobody trusts, with bubblewrap on Linux.

It gets new namespaces of every kind, so it has no network and sees no other process. Its file
system starts empty and gains only the system's programs and libraries, the installations of the
languages that bots use, its own files and a scratch folder. Nothing that an entry says can add to
that list. docs/bots/measuring.md says what is and is not promised.
"""

import os
import shutil
import site
import subprocess
import sys
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import msgspec

import shithead_lan
from shithead_lan.errors import Failure
from shithead_lan.players.external.command_line import PYTHONS
from shithead_lan.players.external.limits import Limits
from shithead_lan.players.external.program import COMPILERS, RUNNERS, Program
from shithead_lan.players.external.syscall_filter import syscall_filter
from shithead_lan.text import tidy

_SYSTEM = ("usr", "bin", "sbin", "lib*", "nix/store", "sys/devices/system/cpu")
_SETTINGS = ("alternatives", "crypto-policies", "java*", "ld.so.cache", "perl", "php*", "python*")
# What a language needs from the folder that it is installed in, which may hold private files too.
_INSTALLED = ("bin", "conf", "include", "lib", "lib64", "libexec", "pyvenv.cfg", "release")
_LANGUAGES = (*PYTHONS, *(words[0] for words in RUNNERS.values()), *COMPILERS.values())
_PASSED_ON = ("JAVA_HOME", "LD_LIBRARY_PATH", "LD_LIBRARY_PATH_ORIG", "NODE_PATH", "PYTHONPATH")
_SCRATCH = ("/tmp", "/dev/shm")
_SCRATCH_BYTES = 256 * 2**20
_MOST_LINKS = 10
_OR_UNCONFINED = "or add --no-sandbox to run entries with all your rights."


class Sandbox:
    """Wraps programs' commands in bubblewrap's. Raises Failure where that cannot work.

    Args:
        hidden: Files and folders that stay out of sight even if they lie in the system's folders.
        work: A folder for the sandbox's own files, which lasts as long as it is used.
    """

    def __init__(self, limits: Limits, hidden: Iterable[Path], work: Path) -> None:
        if sys.platform != "linux":
            raise Failure(
                "Entries can be confined only on Linux. Hold the contest there with bubblewrap "
                f"installed (WSL 2 or a virtual machine will do), {_OR_UNCONFINED}"
            )
        self._bwrap = _tool("bwrap", "bubblewrap")
        self._prlimit = _tool("prlimit", "util-linux")
        self._limits = limits
        self._usage = subprocess.run([self._bwrap, "--help"], capture_output=True).stdout
        self._hidden = {path.resolve() for path in (*hidden, Path.home(), Path.cwd())}
        self._shown = {*_system(), *_our_python()}
        for language in _LANGUAGES:
            self._shown.update(installation_of(language))
        self._start = self._with_syscall_filter(work / "seccomp.bpf")
        self._try_it()

    def confine(self, program: Program, own: Sequence[Path]) -> Program:
        """The program as it runs inside. It can read `own`, and write there while it is built."""
        folder = program.folder or Path.cwd()
        running = self._command(own, folder, is_building=False)
        building = self._command(own, folder, is_building=True)
        return msgspec.structs.replace(
            program,
            arguments=(*running, *program.arguments),
            build=tuple((*building, *command) for command in program.build),
            environment=self._environment(),
            limits=self._limits,
        )

    def _with_syscall_filter(self, file: Path) -> list[str]:
        """The words that start bubblewrap. It takes the filter only as an open file."""
        program = syscall_filter()
        if program is None:
            return [self._bwrap]
        file.write_bytes(program)
        return ["/bin/sh", "-c", 'exec "$@" 9<"$0"', str(file), self._bwrap, "--seccomp", "9"]

    def _try_it(self) -> None:
        command = [*self._command((), Path("/"), is_building=False), "true"]
        tried = subprocess.run(command, capture_output=True, env=self._environment())
        if tried.returncode:
            said = tidy(tried.stderr.decode(errors="replace"), 300).rstrip(".")
            raise Failure(
                f"bubblewrap cannot confine entries here: {said}. Allow it to make user "
                f"namespaces, which containers and AppArmor may forbid, {_OR_UNCONFINED}"
            )

    def _command(self, own: Sequence[Path], folder: Path, is_building: bool) -> list[str]:
        command = [*self._start, "--unshare-all", "--unshare-user", "--cap-drop", "ALL"]
        command += ["--die-with-parent", "--new-session", "--proc", "/proc", "--dev", "/dev"]
        command += self._if_known("--disable-userns")
        for scratch in _SCRATCH:
            command += [*self._if_known("--size", str(_SCRATCH_BYTES)), "--tmpfs", scratch]
        command += _mounts({*self._shown, *own}, self._hidden, own if is_building else ())
        command += ["--dir", str(folder), "--chdir", str(folder)]
        command += ["--remount-ro", "/dev", "--remount-ro", "/"]
        # A limit on address space would stop Java and Node, which reserve far more than they use.
        command += ["--", self._prlimit, f"--data={self._limits.megabytes * 2**20}"]
        command += [f"--nproc={self._limits.processes}", f"--fsize={_SCRATCH_BYTES}", "--core=0"]
        return [*command, "--"]

    def _if_known(self, option: str, *values: str) -> list[str]:
        """bubblewrap before 0.8 lacks some options, and still confines far better than nothing."""
        return [option, *values] if option.encode() in self._usage else []

    def _environment(self) -> dict[str, str]:
        # The shims of pyenv and its like need the user's files, so our own Python stands in.
        ours = str(Path(sys.executable).parent)
        path = [ours if Path(folder).name == "shims" else folder for folder in os.get_exec_path()]
        environment = {name: os.environ[name] for name in _PASSED_ON if name in os.environ}
        return environment | {
            "PATH": os.pathsep.join(path),
            "HOME": _SCRATCH[0],
            "USER": "bot",
            "LANG": "C.UTF-8",
            "PYTHONUSERBASE": site.getuserbase(),
            # These would otherwise size themselves for the whole computer, and pass the limits.
            "OMP_NUM_THREADS": "1",
            "JAVA_TOOL_OPTIONS": f"-XX:MaxRAM={self._limits.megabytes}m -XX:MaxRAMPercentage=60",
        }


def installation_of(program: str) -> Iterator[Path]:
    """What an installed program needs in order to run, wherever the links to it lead."""
    found = shutil.which(program)
    if not found:
        return
    links = [Path(os.path.abspath(found))]  # noqa: PTH100 - Path's would keep ".."
    while links[-1].is_symlink() and len(links) < _MOST_LINKS:
        links.append(Path(os.path.normpath(links[-1].parent / links[-1].readlink())))
    for link in (*links, links[0].resolve()):
        if link.parent.name == "bin":
            yield from _parts_of(link.parent.parent)
        elif link.exists() and link.parent.name != "shims":
            yield link


def _parts_of(installation: Path) -> list[Path]:
    return [installation / part for part in _INSTALLED if (installation / part).exists()]


def _system() -> Iterator[Path]:
    for pattern in (*_SYSTEM, *(f"etc/{name}" for name in _SETTINGS)):
        yield from (path for path in Path("/").glob(pattern) if path.exists())


def _our_python() -> Iterator[Path]:
    """With its packages. Of a project that is installed as editable, only the packages show."""
    if getattr(sys, "frozen", False):
        return
    yield from installation_of(sys.executable)
    yield from _parts_of(Path(sys.base_prefix))
    yield Path(shithead_lan.__file__).parent
    for folder in map(Path, sys.path):
        if folder.name in ("site-packages", "dist-packages") and folder.is_dir():
            yield folder
        elif folder.is_absolute() and folder != Path.cwd():
            yield from (marker.parent for marker in folder.glob("*/__init__.py"))


def _mounts(shown: set[Path], hidden: set[Path], writable: Sequence[Path]) -> list[str]:
    """Each path is mounted only if the folder that holds it does not already do as it needs."""
    options: list[str] = []
    afterwards: list[str] = []
    is_shown: dict[Path, bool] = {}
    # A folder sorts before what it holds.
    for path in sorted(shown | hidden):
        is_in_sight = next((is_shown[up] for up in path.parents if up in is_shown), False)
        is_shown[path] = path in shown
        if path in writable:
            options += ["--bind", str(path), str(path)]
        elif path in shown and not is_in_sight:
            options += ["--ro-bind", str(path), str(path)]
        elif path in shown or not is_in_sight:
            continue
        elif path.is_dir():
            options += ["--tmpfs", str(path)]
            afterwards += ["--remount-ro", str(path)]
        elif path.exists():
            options += ["--ro-bind", os.devnull, str(path)]
    return options + afterwards


def _tool(program: str, package: str) -> str:
    found = shutil.which(program)
    if not found:
        raise Failure(
            f"Entries are confined with {package}, which is not installed. Install it, as with "
            f"`sudo apt install {package}`, {_OR_UNCONFINED}"
        )
    return found
