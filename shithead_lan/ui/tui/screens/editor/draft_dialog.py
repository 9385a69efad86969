"""What the editor and its dialogs share: the keys for undo and help, and the note on the draft."""

from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical
from textual.content import Content
from textual.widget import Widget
from textual.widgets import Static

from shithead_lan.game.rules.describe import explain, how_to_play
from shithead_lan.game.rules.warnings import find_warnings
from shithead_lan.text import printable
from shithead_lan.ui.tui.base.dialogs import Dialog, TextDialog
from shithead_lan.ui.tui.base.footer import KeyFooter
from shithead_lan.ui.tui.screens.editor.draft import Draft

UNDO_AND_HELP: list[BindingType] = [
    Binding("z,ctrl+z", "undo", "undo", tooltip="Undo the last change"),
    Binding("question_mark,f1", "help", "help", tooltip="Read the whole rules, and the keys"),
]
_KEYS = (
    "↑ ↓ Enter   choose a card, or type it: 2 to 9, t for 10, j, q, k, a, x",
    "Enter       tick what the card does; Esc goes back and keeps it",
    "← →         change a setting",
    "Tab         turn to the cards, the settings or the advanced matrices",
    "z, Ctrl-Z   undo",
    "o, s        open other rules, or save these under a name",
    "u           use these rules, or as a guest propose them",
)


def help_on(draft: Draft) -> TextDialog:
    rules = draft.rules
    parts = {
        "Keys": _KEYS,
        "Warnings": [warning.problem for warning in find_warnings(rules)],
        f"These rules: {rules.name}": explain(rules),
        "How to play": how_to_play(rules),
    }
    lines = [line for heading, text in parts.items() if text for line in ("", heading, *text)]
    return TextDialog("Help", lines[1:], list(parts))


class Note(Static):
    """Two lines about what is pointed at, or about the change that was just made."""

    DEFAULT_CSS = """
    Note { height: 2; padding: 0 1; color: $quiet-fg; }
    Note.changed { color: $good-fg; }
    Note.refused { color: $bad-fg; }
    """

    def show(self, draft: Draft, otherwise: str) -> None:
        self.set_class(bool(draft.news) and not draft.refused, "changed")
        self.set_class(draft.refused, "refused")
        self.update(Content(printable(draft.news or otherwise)))


class DraftDialog(Dialog):
    """A frame round one widget that changes the draft, with a note. Subclasses give `note`."""

    DEFAULT_CSS = """
    DraftDialog > .frame { width: 80; height: 1fr; padding: 0; }
    DraftDialog > .frame > Note { dock: bottom; color: $accent-fg; }
    """
    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape", "close", "done"), *UNDO_AND_HELP]

    def __init__(self, draft: Draft, title: str, body: Widget) -> None:
        super().__init__()
        self.draft = draft
        self._body = body
        self._note = Note()
        self._frame = Vertical(body, self._note, classes="frame")
        self._frame.border_title = Content(title)
        draft.tell("")

    def note(self) -> str:
        raise NotImplementedError

    def compose(self) -> ComposeResult:
        yield self._frame
        yield KeyFooter()

    def on_mount(self) -> None:
        self.set_focus(self._body)

    def on_screen_resume(self) -> None:
        self.redraw()

    def redraw(self) -> None:
        # The note says what the rules now are, which serves better here than what has changed.
        if not self.draft.refused:
            self.draft.tell("")
        self._note.show(self.draft, self.note())
        self.refresh_bindings()

    def action_undo(self) -> None:
        self.draft.undo()

    def action_help(self) -> None:
        self.app.push_screen(help_on(self.draft))
