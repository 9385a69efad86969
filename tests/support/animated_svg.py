"""Turns timed screens into one SVG that loops, with no script and no embedded font.

Each patch of colour and run of text is written once, with the times at which it shows.
"""

import re
from collections import defaultdict
from itertools import accumulate, groupby
from xml.sax.saxutils import escape

from rich.cells import cell_len

CELL_WIDTH = 9
CELL_HEIGHT = 18
FONTS = "DejaVu Sans Mono,Menlo,Consolas,monospace"
# Blocks are drawn as rectangles, as terminals draw them; a font would leave gaps between rows.
QUARTERS = {
    "▗": "4", "▖": "3", "▝": "2", "▘": "1", "▄": "34", "▀": "12", "▐": "24", "▌": "13", "█": "1234",
}  # fmt: skip
WORDS = re.compile(f"[^ {''.join(QUARTERS)}]+(?: [^ {''.join(QUARTERS)}]+)*")


def animated_svg(screens, ground):
    """`screens` are pairs of seconds and rows of Rich segments, in true colour and narrow text."""
    frames_of = defaultdict(list)
    for number, (_, rows) in enumerate(screens):
        for y, row in enumerate(rows):
            for mark in (*_patches(y, row, ground), *_texts(y, row)):
                frames_of[mark].append(number)
    groups = defaultdict(lambda: defaultdict(list))
    for (is_text, ink, shape), frames in frames_of.items():
        groups[is_text, tuple(frames)][ink].append(shape)

    starts = [0, *accumulate(seconds for seconds, _ in screens)]
    timings = {frames: f"t{n:x}" for n, frames in enumerate(dict.fromkeys(f for _, f in groups))}
    inks = {ink: f"i{n:x}" for n, ink in enumerate(dict.fromkeys(ink for _, ink, _ in frames_of))}
    width = CELL_WIDTH * sum(cell_len(segment.text) for segment in screens[0][1][0])
    height = CELL_HEIGHT * len(screens[0][1])
    lines = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" width="{width}" '
        f'height="{height}" font-size="15" font-family="{FONTS}">',
        f"<style>g{{visibility:hidden;animation:{starts[-1]:.1f}s step-end infinite}}",
        f"path{{transform:scale({CELL_WIDTH / 2},{CELL_HEIGHT / 2});shape-rendering:crispEdges}}",
        "@media(prefers-reduced-motion){g{animation-play-state:paused}}",
        *(f".{name}{{{ink}}}" for ink, name in inks.items()),
        *(_keyframes(name, frames, starts) for frames, name in timings.items()),
        f'</style><rect width="{width}" height="{height}" fill="{ground}"/>',
    ]
    for (is_text, frames), by_ink in sorted(groups.items()):
        if is_text:
            body = [f'<text class="{inks[ink]}" {s}</text>' for ink in by_ink for s in by_ink[ink]]
        else:
            body = [f'<path class="{inks[ink]}" d="{"".join(by_ink[ink])}"/>' for ink in by_ink]
        lines.append(f'<g class="{timings[frames]}">{"".join(body)}</g>')
    return "\n".join([*lines, "</svg>\n"])


def _patches(y, row, ground):
    """Runs of one colour, in quarters of a cell."""
    for down, quarters in enumerate(("12", "34")):
        colours = [
            _colours(style)[quarter not in QUARTERS.get(character, "")]
            for text, style, _ in row
            for character in text
            for quarter in quarters
        ]
        x = 0
        for colour, run in groupby(colours):
            width = len([*run])
            if colour != ground:
                yield False, f"fill:{colour}", f"M{x} {2 * y + down}h{width}v1h-{width}"
            x += width


def _texts(y, row):
    x = 0
    for text, style, _ in filter(None, row):
        ink = f"fill:{_colours(style)[0]}" + (";font-weight:bold" if style.bold else "")
        for words in WORDS.finditer(text):
            place = f'x="{(x + words.start()) * CELL_WIDTH}" y="{y * CELL_HEIGHT + 14}"'
            length = f' textLength="{len(words[0]) * CELL_WIDTH}"' if len(words[0]) > 1 else ""
            yield True, ink, f"{place}{length}>{escape(words[0])}"
        x += len(text)


def _colours(style):
    return (style.color or style.bgcolor).get_truecolor().hex, style.bgcolor.get_truecolor().hex


def _keyframes(name, frames, starts):
    """A viewer that animates nothing shows the first screen."""

    def moments(numbers):
        return ",".join(f"{100 * starts[number] / starts[-1]:.4g}%" for number in numbers)

    shown = [frame for frame in frames if frame - 1 not in frames]
    hidden = [frame + 1 for frame in frames if frame + 1 not in frames]
    at_first = ";visibility:visible" if 0 in frames else ""
    return (
        f".{name}{{animation-name:{name}{at_first}}}@keyframes {name}"
        f"{{{moments(shown)}{{visibility:visible}}{moments(hidden)}{{visibility:hidden}}}}"
    )
