"""Every link in the manual leads somewhere, and every page can be reached from the README."""

import re
from functools import cache
from pathlib import Path
from urllib.parse import unquote, urlsplit

import pytest
from markdown_it import MarkdownIt

ROOT = Path(__file__).parents[1]
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md"), *ROOT.glob("protocol/**/*.md")])
SOURCES = [
    path
    for folder in ("shithead_lan", "bots", ".ci")
    for path in (ROOT / folder).rglob("*")
    if path.is_file() and path.suffix not in (".pyc", ".npz")
]


@cache
def tokens_of(page):
    return MarkdownIt("commonmark").enable("table").parse(page.read_text(encoding="utf-8"))


def links_in(page):
    """The file and the anchor of each link or picture that stays inside the project."""
    for token in (child for block in tokens_of(page) for child in block.children or ()):
        address = urlsplit(token.attrGet("href") or token.attrGet("src") or "")
        if address.scheme or not (address.path or address.fragment):
            continue
        target = (page.parent / unquote(address.path)).resolve() if address.path else page
        yield target, unquote(address.fragment)


def anchors_in(page):
    tokens = tokens_of(page)
    titles = [
        tokens[n + 1].content for n, token in enumerate(tokens) if token.type == "heading_open"
    ]
    return {re.sub(r"[^\w\- ]", "", title.lower()).replace(" ", "-") for title in titles}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.relative_to(ROOT).as_posix())
def test_every_link_leads_to_a_file_and_a_heading_in_it(page):
    broken = [
        f"{target.relative_to(ROOT)}#{anchor}"
        for target, anchor in links_in(page)
        if not target.exists() or (anchor and anchor not in anchors_in(target))
    ]
    assert broken == []


def test_every_page_can_be_reached_from_the_readme():
    reached = set()
    to_read = [ROOT / "README.md"]
    while to_read:
        page = to_read.pop()
        if page in PAGES and page not in reached:
            reached.add(page)
            to_read += [target for target, _ in links_in(page)]
    assert sorted(reached) == PAGES


def test_every_page_that_the_code_names_exists():
    missing = [
        f"{source.relative_to(ROOT)} names {page}"
        for source in SOURCES
        for page in re.findall(r"\b(?:docs|protocol)/[\w/-]+\.md", source.read_text("utf-8"))
        if not (ROOT / page).exists()
    ]
    assert missing == []
