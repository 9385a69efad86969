"""Dresses Textual's widgets in the palette, and in ASCII where that is asked for."""

from functools import lru_cache

from rich.cells import cell_len
from rich.segment import Segment
from textual.color import Color
from textual.filter import LineFilter

from shithead_lan.ui.tui.canvas import spelled
from shithead_lan.ui.tui.theme import CellStyle, Palette

CSS = """
Screen { background: $ground-bg; color: $ground-fg; overflow: hidden; text-style: none; }
ModalScreen { background: transparent; }
Widget {
    scrollbar-size-vertical: 1;
    scrollbar-color: $faint-fg;
    scrollbar-background: $panel-bg;
}
OptionList, OptionList:focus, Input, Input:focus {
    border: none;
    padding: 0;
    background: transparent;
    background-tint: transparent;
    color: $ground-fg;
}
OptionList > .option-list--option-disabled { color: $ground-fg; text-style: none; }
OptionList > .option-list--option-hover { background: transparent; text-style: bold; }
OptionList > .option-list--option-highlighted {
    color: $ground-fg;
    background: transparent;
    text-style: underline;
}
OptionList:focus > .option-list--option-highlighted,
Input > .input--cursor, Input > .input--selection {
    color: $lit-fg;
    background: $lit-bg;
    text-style: $lit-style;
}
Input { height: 1; }
DataTable, DataTable:focus {
    background: transparent;
    background-tint: transparent;
    color: $ground-fg;
}
.framed, Columns {
    border: round $faint-fg;
    border-title-color: $ground-fg;
    border-subtitle-align: left;
    padding: 0 1;
}
Columns { overflow: hidden; max-height: 100vh; }
"""

# The ends of a scroll bar.
_BLOCKS = str.maketrans("▁▂▃▄▅▆▇█", "       #")


def css_variables(palette: Palette) -> dict[str, str]:
    """`$NAME-fg`, `$NAME-bg` and `$NAME-style`, for each style and tone of the palette."""
    variables = {}
    for name, style in [*palette._asdict().items(), *palette.tones.items()]:
        if isinstance(style, CellStyle):
            flags = [flag for flag in ("bold", "dim", "reverse") if getattr(style, flag)]
            variables[f"{name}-fg"] = _css_colour(style.fg or palette.ground.fg)
            variables[f"{name}-bg"] = _css_colour(style.bg or palette.ground.bg)
            variables[f"{name}-style"] = " ".join(flags) or "none"
    return variables


def _css_colour(colour: str | None) -> str:
    return colour if colour and colour.startswith("#") else f"ansi_{colour or 'default'}"


class AsciiFilter(LineFilter):
    """Respells whatever a widget draws, cell for cell, so that borders stay in line."""

    def apply(self, segments: list[Segment], background: Color) -> list[Segment]:
        return [
            segment if segment.text.isascii() else segment._replace(text=_respelled(segment.text))
            for segment in segments
        ]


@lru_cache(maxsize=1024)
def _respelled(text: str) -> str:
    width = cell_len(text)
    return spelled(text.translate(_BLOCKS), ascii=True)[:width].ljust(width)
