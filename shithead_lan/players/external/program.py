"""From a file, a folder or a command line to a program that is ready to run."""

import os
import re
import shutil
import sys
from collections.abc import Sequence
from pathlib import Path, PurePath

import msgspec

from shithead_lan.errors import Failure
from shithead_lan.players.external.command_line import (
    PYTHONS,
    can_start,
    is_file,
    is_folder,
    split_command,
)
from shithead_lan.players.external.limits import Limits
from shithead_lan.text import listed, quoted

COMMAND_FILE = "command.txt"
RUNNERS = {
    ".py": ("python",),
    ".js": ("node",),
    ".mjs": ("node",),
    ".cjs": ("node",),
    ".rb": ("ruby",),
    ".pl": ("perl",),
    ".php": ("php",),
    ".lua": ("lua",),
    ".sh": ("sh",),
    ".jar": ("java", "-jar"),
}
COMPILERS = {".c": "cc", ".cpp": "c++", ".cc": "c++", ".java": "javac"}
# What systems, editors and archives leave lying in a folder. It is no part of a bot.
CLUTTER = frozenset(
    "__MACOSX __pycache__ Thumbs.db desktop.ini .DS_Store .git .idea .venv .vscode".split()  # noqa: SIM905
)

_MAIN_NAMES = ("main", "bot")
_TEXT_BYTES = 64 * 1024
_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252")
_WINDOWS_PATH = re.compile(r"(?<![\w.\\-])[\w.-]+(\\[\w.-]+)+")
_JAVA_PACKAGE = re.compile(rb"^\s*package\s+([\w.]+)\s*;", re.MULTILINE | re.ASCII)


class Program(msgspec.Struct, frozen=True):
    """How to run a bot.

    Attributes:
        folder: Where its commands run. None is the runner's own folder.
        build: The commands that must be run once before `arguments`.
        environment: None is the runner's own.
    """

    name: str
    arguments: tuple[str, ...]
    folder: Path | None = None
    build: tuple[tuple[str, ...], ...] = ()
    environment: dict[str, str] | None = None
    limits: Limits | None = None


def find_program(bot: str, output: Path) -> Program:
    """The program that a BOT names. Whatever is compiled goes in the folder `output`."""
    if is_folder(bot) or (is_file(bot) and _is_source(Path(bot)) and not _runs_itself(bot)):
        return program_at(Path(bot), output, name_of(bot))
    return Program(name_of(bot), tuple(split_command(bot)))


def program_at(path: Path, output: Path, name: str) -> Program:
    """The program in a file or a folder. Raises Failure if there is none."""
    path = path.absolute()
    if not path.is_dir():
        return _from_lone_file(name, path, output)
    folder = _unwrapped(path)
    files = [child for child in children(folder) if child.is_file() and not child.is_symlink()]
    for file in files:
        if file.name.lower() == COMMAND_FILE:
            return _from_command_file(name, file)
    return _from_file(name, _main_file(name, files), files, folder, output)


def name_of(bot: str) -> str:
    """The name of the folder or file that a BOT runs. A bot.py or main.py takes its folder's."""
    if is_folder(bot):
        return _absolute(bot).name
    words = split_command(bot)
    files = [word for word in words[1:] if is_file(word)]
    path = _absolute(files[0] if files else words[0])
    if path.stem.lower() in _MAIN_NAMES and is_file(path):
        return path.parent.name or path.stem
    return path.stem


def children(folder: Path) -> list[Path]:
    """What a folder holds, but for hidden files and clutter."""
    try:
        # By name, since paths sort without regard to case on Windows alone.
        inside = sorted(folder.iterdir(), key=lambda child: child.name)
    except OSError as error:
        raise Failure(
            f"Cannot read the folder {quoted(folder.name, 200)}: {error.strerror}. "
            "Check its permissions."
        ) from None
    return [child for child in inside if child.name[0] != "." and child.name not in CLUTTER]


def has_main_file(folder: Path) -> bool:
    """Whether the folder says outright that it is one bot."""
    return any(
        child.name.lower() == COMMAND_FILE or (_is_source(child) and _is_main(child))
        for child in children(folder)
    )


def python() -> str:
    """Ours, which can import the API. A bundled executable has none to lend."""
    if getattr(sys, "frozen", False):
        return next(filter(can_start, PYTHONS), "python")
    return sys.executable


def _unwrapped(folder: Path) -> Path:
    """An unpacked archive often holds nothing but one more folder."""
    inside = children(folder)
    if len(inside) == 1 and inside[0].is_dir() and not inside[0].is_symlink():
        return _unwrapped(inside[0])
    return folder


def _main_file(name: str, files: Sequence[Path]) -> Path:
    sources = [file for file in files if _is_source(file)]
    choices = [[file for file in sources if file.stem.lower() == stem] for stem in _MAIN_NAMES]
    choices.append([file for file in files if _is_main(file) and _is_executable(file)])
    choices.append(sources)
    found = next(filter(None, choices), [])
    if len(found) == 1:
        return found[0]
    if found:
        cause = f"could start from {listed((quoted(file.name) for file in found[:4]), 'or')}"
    else:
        cause = "holds no program"
    raise Failure(
        f"The folder {quoted(name, 200)} {cause}. Have one file called bot or main in it, such as "
        f"bot.py, or write the command that starts the bot in {COMMAND_FILE}."
    )


def _from_lone_file(name: str, file: Path, output: Path) -> Program:
    """Python is kept from taking a neighbour's json.py or random.py for its own module."""
    program = _from_file(name, file, [file], None, output)
    neighbours = {path.stem for path in file.parent.glob("*.py")}
    if file.suffix.lower() != ".py" or neighbours.isdisjoint(sys.stdlib_module_names):
        return program
    return msgspec.structs.replace(program, arguments=(python(), "-P", str(file)))


def _from_file(
    name: str, main: Path, files: Sequence[Path], folder: Path | None, output: Path
) -> Program:
    suffix = main.suffix.lower()
    if suffix in RUNNERS:
        return Program(name, _with_our_python([*RUNNERS[suffix], str(main)]), folder)
    if suffix not in COMPILERS:
        if not _is_executable(main):
            fix = "Take .txt off its name" if suffix == ".txt" else "Unpack it if it is an archive"
            raise Failure(
                f"The file {quoted(main.name, 200)} is not a program. {fix}, "
                f"or put it in a folder with its command in {COMMAND_FILE}."
            )
        return Program(name, (str(main),), folder)
    sources = [str(file) for file in files if file.suffix.lower() == suffix]
    if suffix == ".java":
        return _from_java(name, main, sources, folder, output)
    executable = str(output / "bot.exe")
    build = (COMPILERS[suffix], "-O2", "-o", executable, *sources, "-lm")
    return Program(name, (executable,), folder, (build,))


def _from_java(
    name: str, main: Path, sources: Sequence[str], folder: Path | None, output: Path
) -> Program:
    source = _head(main)
    if not re.search(rb"\bclass\s+%b\b" % re.escape(os.fsencode(main.stem)), source):
        # javac refuses a renamed file, but java runs it, by compiling it at every start.
        return Program(name, ("java", str(main)), folder)
    package = _JAVA_PACKAGE.search(source)
    main_class = f"{package[1].decode()}.{main.stem}" if package else main.stem
    jars = [str(folder / "*"), str(folder / "lib" / "*")] if folder else []
    class_path = os.pathsep.join([str(output), *jars])
    build = ("javac", "-encoding", "UTF-8", "-cp", class_path, "-d", str(output), *sources)
    return Program(name, ("java", "-cp", class_path, main_class), folder, (build,))


def _from_command_file(name: str, file: Path) -> Program:
    """The last line starts the bot, and any before it build it."""
    import chardet

    data = _head(file)
    encoding = chardet.detect(data, include_encodings=_ENCODINGS)["encoding"] or "utf-8"
    lines = [line.strip() for line in data.decode(encoding, errors="replace").splitlines()]
    commands = [
        _with_our_python(split_command(_with_slashes(line, file.parent), may_be_path=False))
        for line in lines
        if line and not line.startswith("#")
    ]
    if not commands:
        raise Failure(
            f"The {COMMAND_FILE} of {quoted(name, 200)} is empty. "
            "Write the command that starts the bot in it, such as: python player.py"
        )
    return Program(name, commands[-1], file.parent, tuple(commands[:-1]))


def _with_slashes(line: str, folder: Path) -> str:
    """A command that was written on Windows has backslashes in the paths of its own files."""

    def mended(found: re.Match[str]) -> str:
        path = found[0].replace("\\", "/")
        return path if is_file(folder / path) or is_folder(folder / path) else found[0]

    return _WINDOWS_PATH.sub(mended, line)


def _with_our_python(words: Sequence[str]) -> tuple[str, ...]:
    program = python() if words[0] in PYTHONS else words[0]
    return (program, *words[1:])


def _is_source(file: Path) -> bool:
    return file.suffix.lower() in RUNNERS or file.suffix.lower() in COMPILERS


def _is_main(file: Path) -> bool:
    return file.stem.lower() in _MAIN_NAMES


def _is_executable(file: Path) -> bool:
    if sys.platform == "win32":
        return file.suffix.lower() in (".exe", ".bat", ".cmd")
    return _head(file).startswith((b"#!", b"\x7fELF", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe"))


def _runs_itself(bot: str) -> bool:
    """Whether it is a command such as ./bot.py, whose #! line chooses its interpreter."""
    return "/" in bot and shutil.which(bot) is not None and _is_executable(Path(bot))


def _head(file: Path) -> bytes:
    try:
        with file.open("rb") as opened:
            return opened.read(_TEXT_BYTES)
    except OSError as error:
        raise Failure(
            f"Cannot read {quoted(file.name, 200)}: {error.strerror}. Check its permissions."
        ) from None


def _absolute(path: str) -> PurePath:
    """With `..` worked out but no link followed, so that it keeps the name that was typed."""
    return PurePath(os.path.abspath(path))  # noqa: PTH100
