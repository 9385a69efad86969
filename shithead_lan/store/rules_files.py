"""Finding and reading rules files: presets, saved rules, and files that people write."""

import os
import re
import tomllib
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cache
from pathlib import Path

from shithead_lan.game.rules.model import Rules
from shithead_lan.game.rules.parser import (
    BadRules,
    resolve,
    resolve_stored,
    resolve_typed,
    with_settings,
)
from shithead_lan.game.rules.spelling import near, plain, read_word
from shithead_lan.store import files
from shithead_lan.text import listed, printable, quoted

PRESETS: tuple[str, ...] = (
    "classic",
    "it",
    "chaos",
    "pub",
    "basic",
    "palace",
    "karma",
    "vandtia",
    "riot",
)
FILE_BYTES = 64 * 1024
# The TOML parser's work grows with the square of a dotted key's length.
LINE_CHARACTERS = 1000

_PRESET_FOLDER = Path(__file__).parent.parent / "presets"
# Windows-1252 is what older Windows editors call "ANSI".
_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")
_FLAG_LINE = re.compile(r"""(?i)^([\s\w"'-]+=\s*)(true|false)\b""")


def preset(name: str) -> Rules:
    return presets()[read_word("a preset", name, PRESETS)]


def load_rules(rules: str, settings: Sequence[str] = ()) -> Rules:
    """A preset, saved rules or a TOML file, with each `KEY=VALUE` of `--set` applied in turn."""
    return with_settings(_find(rules), settings, "--set")


def lookup_name(name: str) -> str:
    """A name as presets and saved rules are looked up by it: `thursday-night`."""
    return "-".join(re.findall(r"[^\W_]+", unicodedata.normalize("NFKC", name).casefold()))


def saved_folder() -> Path:
    return files.home() / "rules"


def saved_paths() -> dict[str, Path]:
    """The files of saved rules, by their lookup names."""
    return dict(sorted((lookup_name(path.stem), path) for path in saved_folder().glob("*.toml")))


@cache
def presets() -> Mapping[str, Rules]:
    return {
        name: resolve(tomllib.loads((_PRESET_FOLDER / f"{name}.toml").read_text("utf-8")), {})
        for name in PRESETS
    }


@contextmanager
def _blaming(source: str) -> Iterator[None]:
    try:
        yield
    except BadRules as error:
        raise BadRules(f"{source}: {error}") from None


def _find(name: str) -> Rules:
    if plain(name) in PRESETS:
        return preset(name)
    if os.path.isfile(name):  # noqa: PTH113 - Path's can raise
        return read_rules_file(name)
    return read_rules_file(str(saved_paths().get(lookup_name(name), name)))


def read_rules_file(path: str) -> Rules:
    """Raises BadRules. A file among the saved rules is never refused for being ambiguous."""
    data = _read_bytes(path)
    is_saved = Path(path).expanduser().parent.resolve() == saved_folder().resolve()
    with _blaming(printable(path)):
        written = _parse(_decode(data))
        return resolve_stored(written, presets()) if is_saved else resolve_typed(written, presets())


def read_own_rules_file(path: Path) -> Rules:
    """`read_rules_file`, for a file that only this program writes, and so always in UTF-8."""
    data = _read_bytes(str(path))
    with _blaming(printable(str(path))):
        return resolve_stored(_parse(data.decode("utf-8-sig", "replace")), presets())


def _read_bytes(path: str) -> bytes:
    try:
        with Path(path).expanduser().open("rb") as file:
            data = file.read(FILE_BYTES + 1)
    except (FileNotFoundError, ValueError, RuntimeError):  # the last: no such user's home
        raise _not_found(path) from None
    except OSError as error:
        raise BadRules(
            f"Cannot read the rules file {quoted(path, 200)}: {error.strerror}. "
            "Name a TOML file that you can read, or a preset."
        ) from None
    if len(data) > FILE_BYTES:
        limit = f"A rules file is at most {FILE_BYTES // 1024} KiB."
        raise BadRules(f"{printable(path)}: {limit} Is this the one?")
    return data


def _not_found(path: str) -> BadRules:
    names = [*PRESETS, *saved_paths()]
    meant = near(lookup_name(path), names)
    guess = f'Did you mean "{meant}"? ' if meant else ""
    return BadRules(
        f"{quoted(path, 200)} is neither a preset nor a file, and no rules are saved under that "
        f"name. {guess}There are {listed(names)}."
    )


def _decode(data: bytes) -> str:
    import chardet  # It is slow to load, and most commands read no file.

    found = chardet.detect(data, include_encodings=_ENCODINGS, no_match_encoding=None)
    if found["encoding"] is None:
        raise BadRules("This is not a text file. Save the rules as UTF-8.")
    return data.decode(found["encoding"], "replace")


def _parse(text: str) -> dict[str, object]:
    lines = re.split(r"\r\n|\r|\n", text.replace("\xa0", " "))
    for number, line in enumerate(lines, 1):
        if len(line) > LINE_CHARACTERS:
            raise BadRules(f"Line {number} is over {LINE_CHARACTERS} characters. Shorten it.")
        if line.startswith("```"):
            raise BadRules(f"Line {number} is a Markdown fence, not a rule. Delete such lines.")
    # TOML has only `true` and `false`, but letter case means nothing anywhere else in the file.
    lines = [_FLAG_LINE.sub(lambda found: found[1] + found[2].lower(), line) for line in lines]
    try:
        written = tomllib.loads("\n".join(lines) + "\n")
    except tomllib.TOMLDecodeError as error:
        raise BadRules(
            f"This is not valid TOML: {printable(str(error))}. Give each key once, and put words "
            'and suit symbols in straight quotes, as in 7 = ["reverse"].'
        ) from None
    except RecursionError:
        raise BadRules('Its lists are nested too deeply. Write 7 = ["reverse"].') from None
    if not written:
        raise BadRules('It has no rules in it. Start with a line such as extends = "classic".')
    return written
