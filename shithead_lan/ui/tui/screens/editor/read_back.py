"""The rules read back in plain words, scrolled to whatever changed last."""

import textwrap

from textual.app import ComposeResult
from textual.containers import VerticalScroll
from textual.content import Content
from textual.widgets import Static

from shithead_lan.game.rules.describe import explain
from shithead_lan.game.rules.warnings import find_warnings
from shithead_lan.ui.tui.screens.editor.draft import Draft


class ReadBack(VerticalScroll, can_focus=False):
    """Warnings come first. Lines that the rules did not have when the editor opened stand out."""

    DEFAULT_CSS = """
    ReadBack {
        background: $panel-bg;
        border: round $faint-fg;
        border-title-color: $quiet-fg;
        border-subtitle-color: $quiet-fg;
        scrollbar-gutter: stable;
    }
    """

    def __init__(self, draft: Draft) -> None:
        super().__init__()
        self.border_title = "These rules"
        self._draft = draft
        self._text = Static()
        self._at_first = explain(draft.first)
        self._shown: list[tuple[str, str]] = []

    def compose(self) -> ComposeResult:
        yield self._text

    def on_resize(self) -> None:
        self.reload()

    def reload(self) -> None:
        rules, (width, height) = self._draft.rules, self.scrollable_content_region.size
        if not width:
            return
        lines = [(f"! {doubt.problem}", "$bad-fg") for doubt in find_warnings(rules)]
        lines += [
            (line, "" if line in self._at_first else "bold $accent-fg") for line in explain(rules)
        ]
        rows, new_at = list[Content](), list[int]()
        for line, style in lines:
            if self._shown and (line, style) not in self._shown:
                new_at.append(len(rows))
            wrapped = textwrap.wrap(line, width, subsequent_indent="  ")
            rows += [Content.styled(row, style) for row in wrapped]
        self._shown = lines
        self._text.update(Content("\n").join(rows))
        self.border_subtitle = "PgUp PgDn for more" if len(rows) > height else ""
        if new_at:
            self.scroll_to(y=new_at[0] - height // 3, animate=False)
