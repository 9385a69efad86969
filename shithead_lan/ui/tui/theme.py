"""The two palettes: green felt where there are colours enough, else the terminal's own."""

import os
from typing import NamedTuple

from rich.console import Console

from shithead_lan.ui.common.wording.narrator import Tone


class CellStyle(NamedTuple):
    """With no `fg` it writes in the palette's usual colour; with no `bg`, on what lies beneath."""

    fg: str | None = None
    bg: str | None = None
    bold: bool = False
    dim: bool = False
    reverse: bool = False


class Palette(NamedTuple):
    """The styles of everything on the canvas.

    With `solid`, cards are filled shapes; without, they are outlines. `flames` are coolest first.
    """

    solid: bool
    ground: CellStyle
    tones: dict[Tone, CellStyle]
    strong: CellStyle
    accent: CellStyle
    faint: CellStyle
    bar: CellStyle
    lit: CellStyle
    alarm: CellStyle
    panel: CellStyle
    face: CellStyle
    dull_face: CellStyle
    red: str
    back: CellStyle
    ash: CellStyle
    flames: tuple[str, ...]
    it: CellStyle
    bubble: CellStyle


# Each of these stays close to itself when it is rounded to 256 colours.
_CREAM = "#f4f1e6"
_GOLD = "#ffd75f"
_NIGHT = "#1c1c1c"
_SAGE = "#9cc5a8"
FELT = Palette(
    solid=True,
    ground=CellStyle(_CREAM, "#0e452e"),
    tones={
        "plain": CellStyle(_CREAM),
        "quiet": CellStyle(_SAGE),
        "good": CellStyle("#afffaf"),
        "bad": CellStyle("#ffafa0"),
        "burn": CellStyle("#ffaf5f", bold=True),
        "twist": CellStyle("#ffd7ff"),
        "chat": CellStyle("#87e0ff"),
    },
    strong=CellStyle("#ffffff", bold=True),
    accent=CellStyle(_GOLD, bold=True),
    faint=CellStyle("#4f8a69"),
    bar=CellStyle(_CREAM, "#08261a"),
    lit=CellStyle(_NIGHT, _GOLD, bold=True),
    alarm=CellStyle("#ffffff", "#c4331f", bold=True),
    panel=CellStyle(_CREAM, "#08261a"),
    face=CellStyle(_NIGHT, "#ffffff"),
    dull_face=CellStyle("#303030", "#a8aca8"),
    red="#c80a14",
    back=CellStyle("#7f9fe0", "#24479a"),
    ash=CellStyle("#ff8740", "#303030"),
    flames=("#af1f00", "#ff5f00", "#ff9f00", "#ffd75f", "#ffffaf"),
    it=CellStyle("#ffffff", "#875f00", bold=True),
    bubble=CellStyle(_NIGHT, "#afe7ff"),
)
# No yellow, white or black, which vanish on one background or the other.
OUTLINE = Palette(
    solid=False,
    ground=CellStyle("default", "default"),
    tones={
        "plain": CellStyle(),
        "quiet": CellStyle(dim=True),
        "good": CellStyle("green"),
        "bad": CellStyle("red"),
        "burn": CellStyle("red", bold=True),
        "twist": CellStyle("magenta"),
        "chat": CellStyle("cyan"),
    },
    strong=CellStyle(bold=True),
    accent=CellStyle("green", bold=True),
    faint=CellStyle(dim=True),
    bar=CellStyle(),
    lit=CellStyle(bold=True, reverse=True),
    alarm=CellStyle("red", bold=True, reverse=True),
    panel=CellStyle(),
    face=CellStyle("default"),
    dull_face=CellStyle("default", dim=True),
    red="red",
    back=CellStyle("cyan"),
    ash=CellStyle("red"),
    flames=("red", "bright_red"),
    it=CellStyle("magenta", bold=True),
    bubble=CellStyle("cyan", reverse=True),
)


def palette_for_terminal(ascii: bool) -> Palette:
    colourful = Console(force_terminal=True).color_system in ("256", "truecolor")
    return FELT if colourful and not ascii and "NO_COLOR" not in os.environ else OUTLINE


def it_badge(palette: Palette, title: str) -> tuple[str, CellStyle]:
    """The mark beside the name of whoever lost the last game."""
    return f" {title} " if palette.solid else f"[{title}]", palette.it
