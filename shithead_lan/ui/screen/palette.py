"""The two sets of inks: green felt where there are colours enough, else the terminal's own."""

import os
from typing import NamedTuple

from rich.console import Console

from shithead_lan.ui.words import Tone


class Ink(NamedTuple):
    """With no `fg` it writes in the palette's usual colour; with no `bg`, on what lies beneath."""

    fg: str | None = None
    bg: str | None = None
    bold: bool = False
    dim: bool = False
    reverse: bool = False


class Palette(NamedTuple):
    """With `solid`, cards are filled shapes; without, they are outlines."""

    solid: bool
    ground: Ink
    tones: dict[Tone, Ink]
    strong: Ink
    accent: Ink
    faint: Ink
    bar: Ink
    lit: Ink
    alarm: Ink
    panel: Ink
    face: Ink
    dull_face: Ink
    red: str
    back: Ink
    ash: Ink


# Each of these stays close to itself when it is rounded to 256 colours.
_CREAM, _GOLD, _NIGHT, _SAGE = "#f4f1e6", "#ffd75f", "#1c1c1c", "#9cc5a8"
FELT = Palette(
    solid=True,
    ground=Ink(_CREAM, "#0e452e"),
    tones={
        "plain": Ink(_CREAM),
        "quiet": Ink(_SAGE),
        "good": Ink("#afffaf"),
        "bad": Ink("#ffafa0"),
        "burn": Ink("#ffaf5f", bold=True),
        "twist": Ink("#ffd7ff"),
        "chat": Ink("#87e0ff"),
    },
    strong=Ink("#ffffff", bold=True),
    accent=Ink(_GOLD, bold=True),
    faint=Ink("#4f8a69"),
    bar=Ink(_CREAM, "#08261a"),
    lit=Ink(_NIGHT, _GOLD, bold=True),
    alarm=Ink("#ffffff", "#c4331f", bold=True),
    panel=Ink(_CREAM, "#08261a"),
    face=Ink(_NIGHT, "#ffffff"),
    dull_face=Ink("#303030", "#a8aca8"),
    red="#c80a14",
    back=Ink("#7f9fe0", "#24479a"),
    ash=Ink("#ff8740", "#303030"),
)
# No yellow, white or black, which vanish on one background or the other.
OUTLINE = Palette(
    solid=False,
    ground=Ink("default", "default"),
    tones={
        "plain": Ink(),
        "quiet": Ink(dim=True),
        "good": Ink("green"),
        "bad": Ink("red"),
        "burn": Ink("red", bold=True),
        "twist": Ink("magenta"),
        "chat": Ink("cyan"),
    },
    strong=Ink(bold=True),
    accent=Ink("green", bold=True),
    faint=Ink(dim=True),
    bar=Ink(),
    lit=Ink(bold=True, reverse=True),
    alarm=Ink("red", bold=True, reverse=True),
    panel=Ink(),
    face=Ink("default"),
    dull_face=Ink("default", dim=True),
    red="red",
    back=Ink("cyan"),
    ash=Ink("red"),
)


def palette_for_terminal(ascii: bool) -> Palette:
    colourful = Console(force_terminal=True).color_system in ("256", "truecolor")
    return FELT if colourful and not ascii and "NO_COLOR" not in os.environ else OUTLINE
