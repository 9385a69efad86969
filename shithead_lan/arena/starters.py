"""`bot new`: a folder with a small bot that works, for its author to change."""

import re
from pathlib import Path
from string import Template

import shithead_lan
from shithead_lan.errors import Failure
from shithead_lan.limits import NAME_CHARACTERS
from shithead_lan.players.external.program import children, name_of
from shithead_lan.text import quoted

# For each language, the starter in bots/, the name of its copy, and what must be installed.
_STARTERS = {
    "python": ("starter.py", "bot.py", "Python"),
    "javascript": ("starter.js", "bot.js", "Node.js"),
    "c": ("starter.c", "bot.c", "a C compiler called `cc`"),
    "java": ("starter.java", "Bot.java", "a JDK, version 11 or later"),
}


def write_starter(folder: Path, language: str) -> Path:
    """Make the bot, and give the path of its source. No file is ever overwritten."""
    starter, file, needs = _STARTERS[language]
    try:
        folder.mkdir(parents=True, exist_ok=True)
        if children(folder):
            raise Failure(f"The folder {quoted(folder, 200)} is not empty. Name a new one.")
        # The name goes inside a string in the source, so it keeps only the plainest characters.
        name = re.sub(r"[^\w .-]", "_", name_of(str(folder)))[:NAME_CHARACTERS]
        source = _read(starter).replace(starter.replace(".", "-"), name)
        readme = Template(_read("starter.md")).substitute(name=name, file=file, needs=needs)
        (folder / file).write_text(source, "utf-8")
        (folder / "README.md").write_text(readme, "utf-8")
    except OSError as error:
        raise Failure(
            f"Cannot write a bot in {quoted(folder, 200)}: {error.strerror}. Name another folder."
        ) from None
    return folder / file


def _read(name: str) -> str:
    """A wheel or a bundle has bots/starter.* inside the package, and a checkout has it beside."""
    package = Path(shithead_lan.__file__).parent
    folder = package / "starters" if (package / "starters").is_dir() else package.parent / "bots"
    return (folder / name).read_text("utf-8")
