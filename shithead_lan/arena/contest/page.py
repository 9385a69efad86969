"""A contest's results as one HTML page, which needs no other file and runs no script.

It is built as a tree of elements, so that whatever a bot says can only ever be text.
"""

from xml.etree.ElementTree import Element, tostring

from shithead_lan.arena.contest import report
from shithead_lan.arena.contest.results import ContestResults, Entry

_TITLE = "Shithead contest"
_POLICY = "default-src 'none'; style-src 'unsafe-inline'"
_STYLE = """
:root { color-scheme: light dark; font: 15px/1.4 system-ui, sans-serif }
body { margin: 2rem auto; padding: 0 1rem; max-width: 70rem; background: Canvas }
p, ul { max-width: 50rem; padding: 0 }
table { border-collapse: separate; border-spacing: 0; font-variant-numeric: tabular-nums }
th, td { padding: .3rem .5rem; text-align: right; white-space: nowrap }
.standings { width: 100% }
.standings th, .standings td { border-bottom: 1px solid #8884 }
.standings thead th { position: sticky; top: 0; z-index: 1; background: Canvas }
.name { text-align: left; white-space: normal; overflow-wrap: anywhere; overflow: hidden }
.bar { width: 20% }
.bar > div { position: relative; height: .6rem }
.bar div div { position: absolute; height: 100%; min-width: 2px; background: #2b7bd6 }
li { margin: .4rem 0; overflow: hidden; overflow-wrap: anywhere }
.cross { overflow: auto; max-height: 90vh; font-size: .85rem }
.cross.many { margin: 0 calc(50% - 50vw + 1.5rem); border: 1px solid #8886 }
.cross.many table { margin: auto }
.cross th, .cross td { padding: .2rem .3rem; min-width: 1.4rem; text-align: center }
.cross th { position: sticky; top: 0; background: Canvas }
.cross .name { top: auto; left: 0; max-width: min(14rem, 32vw); text-align: left }
.cross .name { white-space: nowrap; text-overflow: ellipsis }
.cross thead .name { top: 0; z-index: 2 }
.cross thead th { z-index: 1 }
@media (max-width: 50rem) { .detail, .bar { display: none } th, td { padding: .3rem } }
"""
_RATINGS_KEY = (
    "A bot rated 200 above another wins about three games to its one. The margins are 95% "
    "intervals: where two overlap much, this contest has not told those bots apart. A fault loses "
    "that game, and a stalemate is a loss for every bot that is still in."
)
# Each column's heading and class. A narrow screen leaves out the bars and the details.
_COLUMNS = {
    "Rank": "",
    "Bot": "name",
    "Rating": "",
    "95%": "",
    "": "bar",
    "Won": "",
    "Games": "detail",
    "Stalemates": "detail",
    "Faults": "detail",
    "ms a move": "detail",
}
# A cross table with more columns than this takes the whole width of the window.
_FEW_COLUMNS = 20


def results_page(results: ContestResults) -> str:
    head = _tag(
        "head",
        _tag("meta", charset="utf-8"),
        _tag("meta", name="viewport", content="width=device-width, initial-scale=1"),
        Element("meta", {"http-equiv": "Content-Security-Policy", "content": _POLICY}),
        _tag("title", _TITLE),
        _tag("style", _STYLE),
    )
    body = _tag(
        "body",
        _tag("h1", _TITLE),
        _tag("p", f"{report.summary(results)}."),
        _tag("h2", "Standings"),
        _tag("p", _RATINGS_KEY),
        _standings(results),
    )
    problems = [
        _tag("li", _tag("b", _tag("bdi", bot.name)), ": ", _tag("bdi", text))
        for _, bot in results.ranked()
        for text in report.problems(bot)
    ]
    if problems:
        body.extend([_tag("h2", "Problems"), _tag("ul", *problems)])
    body.append(_tag("h2", "Cross table"))
    body.append(_tag("p", f"{report.cross_table_key(results)} A large table scrolls both ways."))
    body.append(_cross_table(report.players(results)))
    page = tostring(_tag("html", head, body, lang="en"), encoding="unicode", method="html")
    return f"<!DOCTYPE html>\n{page}\n"


def _standings(results: ContestResults) -> Element:
    ends = [end for _, bot in report.players(results) for end in bot.rating_interval]
    rows = []
    for _, bot in results.ranked():
        rating, margin = report.rating_words(bot)
        cells: list[str | Element] = [
            str(bot.rank),
            _name(bot),
            rating,
            margin.replace("+/-", "±"),
            "" if report.never_played(bot) else _bar(bot, min(ends), max(ends)),
            report.won(bot),
            *(f"{count:,}" for count in (bot.games, bot.stalemates, bot.faults)),
            f"{bot.mean_ms:.1f}",
        ]
        styled = zip(cells, _COLUMNS.values(), strict=True)
        rows.append(_tag("tr", *(_tag("td", cell, class_=style) for cell, style in styled)))
    renamed = {"Won": report.won_heading(results).capitalize()}
    headings = [
        _tag("th", renamed.get(words, words), class_=style) for words, style in _COLUMNS.items()
    ]
    return _tag("table", _head(headings), _tag("tbody", *rows), class_="standings")


def _bar(bot: Entry, lowest: float, highest: float) -> Element:
    low, high = ((end - lowest) / max(highest - lowest, 1) for end in bot.rating_interval)
    return _tag("div", _tag("div", style=f"left:{low:.1%};width:{high - low:.1%}"))


def _cross_table(ranked: list[tuple[int, Entry]]) -> Element:
    """It scrolls in its own box, in which the names and the columns' numbers stay in sight."""
    headings = [_tag("th", class_="name")]
    rows = []
    for number, (_, bot) in enumerate(ranked, 1):
        headings.append(_tag("th", str(number), title=bot.name))
        name = _tag("th", f"{number} ", _name(bot), class_="name", scope="row", title=bot.name)
        rows.append(_tag("tr", name, *(_cell(bot, rival) for rival, _ in ranked)))
    table = _tag("table", _head(headings), _tag("tbody", *rows))
    style = "cross many" if len(ranked) > _FEW_COLUMNS else "cross"
    return _tag("div", table, class_=style, tabindex="0")


def _head(headings: list[Element]) -> Element:
    return _tag("thead", _tag("tr", *headings))


def _cell(bot: Entry, rival: int) -> Element:
    percent = report.percent_against(bot, rival)
    if percent is None:
        return _tag("td")
    colour = "43,123,214" if percent > 50 else "230,120,30"
    return _tag(
        "td",
        str(percent),
        style=f"background:rgba({colour},{abs(percent - 50) / 100})",
        title=f"{bot.wins_against[rival]} of {bot.games_against[rival]}",
    )


def _name(bot: Entry) -> Element:
    """Isolated, so that a name written from right to left does not reorder its row."""
    return _tag("bdi", bot.name)


def _tag(kind: str, /, *children: str | Element, **attributes: str) -> Element:
    element = Element(kind, {key.rstrip("_"): value for key, value in attributes.items() if value})
    for child in children:
        if not isinstance(child, str):
            element.append(child)
        elif len(element):
            element[-1].tail = child
        else:
            element.text = child
    return element
