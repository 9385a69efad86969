"""Taking in a contest's entries: their names, a hash of their content, and how to run them.

A file or a folder is copied, and the copy is what is hashed and run. So a file runs apart from its
neighbours, and a resubmission that arrives in mid-contest waits for the next run.
"""

import hashlib
import os
import re
import shutil
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

import msgspec

from shithead_lan.errors import Failure
from shithead_lan.players.builtin.levels import BUILT_IN
from shithead_lan.players.external import command_line
from shithead_lan.players.external.command_line import is_file, is_folder
from shithead_lan.players.external.program import (
    CLUTTER,
    Program,
    children,
    has_main_file,
    name_of,
    program_at,
)
from shithead_lan.players.external.sandbox import Sandbox, installation_of
from shithead_lan.players.registry import ReadyBot
from shithead_lan.text import quoted, tidy

_NAME_CHARACTERS = 60
_MOST_BYTES = 2**30
_MOST_FILES = 50_000
_MOST_DEPTH = 50
_UNFIT_FOR_A_FOLDER = re.compile(
    r'[<>:"/\\|?*]|^[.-]|[. ]$|^(?=(con|prn|aux|nul|com\d|lpt\d)(\.|$))', re.IGNORECASE
)


class HandIn(msgspec.Struct, frozen=True):
    """One entry of this run. It has a `bot`, or else `broken` says why not.

    Attributes:
        command: The BOT, as it was typed.
        sources: The files and folders that it names.
        copy: Where its private copy is. A command line has none, and runs on its sources.
    """

    name: str
    command: str
    content: str = ""
    bot: ReadyBot | None = None
    broken: str | None = None
    sources: tuple[Path, ...] = ()
    copy: Path | None = None

    def confined(self, sandbox: Sandbox) -> "HandIn":
        if not isinstance(self.bot, Program):
            return self
        # Only whoever holds the contest types a command line, so its program is trusted.
        own = [self.copy] if self.copy else [*self.sources, *installation_of(self.bot.arguments[0])]
        return msgspec.structs.replace(self, bot=sandbox.confine(self.bot, own))


def list_entries(bots: Sequence[str], out: Path) -> list[str]:
    """The BOTs that the arguments stand for, with any wildcard or folder of hand-ins opened up."""
    listed = [entry for bot in bots for entry in command_line.expand_wildcard(bot)]
    programs = [bot for bot in listed if bot not in BUILT_IN]
    if len(programs) == 1 and is_folder(programs[0]) and not has_main_file(Path(programs[0])):
        place = listed.index(programs[0])
        listed[place : place + 1] = map(_as_bot, children(Path(programs[0])))
    return [
        bot
        for bot in listed
        if bot in BUILT_IN or not (is_folder(bot) and _is_no_entry(Path(bot), out))
    ]


def take_in(bots: Sequence[str], out: Path, work: Path) -> list[HandIn]:
    """In the order given. The copies go in the folder `work`."""
    return [
        _take_in(HandIn(name, bot), out.resolve(), work / str(place))
        for place, (name, bot) in enumerate(zip(_distinct_names(bots), bots, strict=True))
    ]


def folder_name(name: str) -> str:
    """An entry's name as every system allows it for a folder."""
    return _UNFIT_FOR_A_FOLDER.sub("_", name)


def _as_bot(path: Path) -> str:
    """A file called greedy is not the built-in."""
    return f"{os.curdir}{os.sep}{path}" if str(path) in BUILT_IN else str(path)


def _is_no_entry(folder: Path, out: Path) -> bool:
    return folder.name in CLUTTER or folder.resolve() == out.resolve()


def _distinct_names(bots: Sequence[str]) -> list[str]:
    """Files with one name keep their endings, and any that are still alike get numbers."""
    names = [_name(bot) for bot in bots]
    uses = Counter(map(_name_key, names))
    for place, bot in enumerate(bots):
        if uses[_name_key(names[place])] > 1 and bot not in BUILT_IN and is_file(bot):
            names[place] += tidy(Path(bot).suffix, 8)
    taken: set[str] = set()
    # The order of the arguments must not decide which of them gets the number.
    for place in sorted(range(len(bots)), key=lambda p: (bots[p] not in BUILT_IN, bots[p])):
        name = names[place]
        number = 1
        while _name_key(names[place]) in taken:
            number += 1
            names[place] = f"{name} {number}"
        taken.add(_name_key(names[place]))
    return names


def _name(bot: str) -> str:
    name = bot
    if bot not in BUILT_IN:
        with suppress(Failure):
            name = name_of(bot)
    return tidy(name, _NAME_CHARACTERS) or "bot"


def _name_key(name: str) -> str:
    return folder_name(name).casefold()


def _take_in(entry: HandIn, out: Path, copy: Path) -> HandIn:
    if entry.command in BUILT_IN:
        return msgspec.structs.replace(entry, bot=entry.command)
    try:
        # One that leads nowhere would otherwise pass for a command line of the organiser's.
        if os.path.islink(entry.command):  # noqa: PTH114 - Path's refuses a long command line
            raise Failure("It is a link, which could lead to anybody's files. Hand in the files.")
        if is_file(entry.command) or is_folder(entry.command):
            entry = msgspec.structs.replace(entry, sources=(Path(entry.command).absolute(),))
            return _from_path(entry, out, copy)
        return _from_command_line(entry, out)
    except Failure as failure:
        return msgspec.structs.replace(entry, broken=str(failure))
    except OSError as error:
        file = quoted(Path(error.filename or entry.name).name, 200)
        cause = f"Its file {file} could not be copied or read: {error.strerror}. Put that right."
        return msgspec.structs.replace(entry, broken=cause)


def _from_path(entry: HandIn, out: Path, copy: Path) -> HandIn:
    [source] = entry.sources
    folder = copy / "entry"
    output = copy / "built"
    output.mkdir(parents=True)
    if source.is_dir():
        for path in _listing(source, out):
            _copy(path, folder / path.relative_to(source))
        program = program_at(folder, output, entry.name)
    else:
        # Under its own name, a random.py or json.py would import itself.
        file = folder / ("bot.py" if source.suffix.lower() == ".py" else source.name)
        _listing(source, out)
        _copy(source, file)
        program = msgspec.structs.replace(program_at(file, output, entry.name), folder=folder)
    _check_installed(program)
    return msgspec.structs.replace(entry, content=_hash(folder, out), bot=program, copy=copy)


def _from_command_line(entry: HandIn, out: Path) -> HandIn:
    """Its content is its words, and every file or folder that they name."""
    first, *rest = command_line.split_command(entry.command)
    paths = [word.rpartition("=")[2] if word.startswith("-") else word for word in rest]
    if not command_line.is_interpreter(first):
        paths.append(first)
    named = [path for path in paths if is_file(path) or is_folder(path)]
    sources = tuple(Path(os.path.abspath(path)) for path in named)  # noqa: PTH100
    program = Program(entry.name, (first, *rest))
    _check_installed(program)
    parts = [*program.arguments, *(_hash(source.resolve(), out) for source in sources)]
    content = hashlib.sha256(b"\0".join(map(os.fsencode, parts))).hexdigest()
    return msgspec.structs.replace(entry, content=content, bot=program, sources=sources)


def _check_installed(program: Program) -> None:
    """Inside the sandbox, a missing program would look like one that crashed."""
    for tool, *_ in (*program.build, program.arguments):
        is_its_own = program.folder and (Path(tool).name != tool or is_file(program.folder / tool))
        if not is_its_own and not command_line.can_start(tool):
            raise command_line.why_it_will_not_run(tool, FileNotFoundError(), BUILT_IN)


def _listing(source: Path, out: Path) -> list[Path]:
    """The source and all that it holds, parents first. Raises Failure if that is too much."""
    if out.is_relative_to(source.resolve()):
        raise Failure("It takes in the folder of results. Give it a folder of its own.")
    paths = []
    size = 0
    for path in _walk(source):
        paths.append(path)
        size += path.lstat().st_size
        if len(path.parts) - len(source.parts) > _MOST_DEPTH:
            raise Failure(f"It has folders more than {_MOST_DEPTH} deep. Flatten them.")
        if size > _MOST_BYTES or len(paths) > _MOST_FILES:
            raise Failure(
                f"It has more than {_MOST_BYTES // 2**30} GB or {_MOST_FILES:,} files. "
                "Leave out what it does not need in order to run."
            )
    return paths


def _walk(source: Path) -> Iterator[Path]:
    """No link is followed."""
    waiting = [source]
    while waiting:
        path = waiting.pop()
        yield path
        if path.is_dir() and not path.is_symlink():
            waiting += [
                child
                for child in sorted(path.iterdir(), key=lambda child: child.name)
                if child.name not in CLUTTER and not child.name.startswith("._")
            ]


def _copy(source: Path, target: Path) -> None:
    target.parent.mkdir(exist_ok=True)
    if source.is_symlink():
        target.symlink_to(source.readlink())
    elif source.is_dir():
        target.mkdir()
    elif source.is_file():
        shutil.copyfile(source, target)
        # Mail and zip files lose the mark of an executable.
        target.chmod(0o700)


def _hash(source: Path, out: Path) -> str:
    """Of the names and bytes in it, and not of its times or its place."""
    digest = hashlib.sha256()
    for path in _listing(source, out):
        name = os.fsencode(path.relative_to(source).as_posix())
        if path.is_symlink():
            digest.update(b"%b\0%b\0" % (name, os.fsencode(path.readlink())))
        elif path.is_file():
            with path.open("rb") as file:
                digest.update(b"%b\0\0%b" % (name, hashlib.file_digest(file, "sha256").digest()))
    return digest.hexdigest()
