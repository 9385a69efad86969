"""The bottom line, which lists the keys that work."""

from rich.text import Text
from textual.binding import Binding
from textual.reactive import reactive
from textual.widgets import Static

from shithead_lan.ui.tui.base.canvas_view import table_app
from shithead_lan.ui.tui.base.text import as_text

_ALWAYS_SHOWN = ("c", "question_mark", "escape")


class KeyFooter(Static):
    """When the keys do not all fit, the later ones give way, but for chat, help and the way out.

    Textual's own `Footer` scrolls them out of sight, and builds its widgets anew for each change.
    """

    DEFAULT_CSS = """
    KeyFooter { dock: bottom; height: 1; padding-left: 1; background: $bar-bg; text-wrap: nowrap; }
    """
    shown: reactive[list[Binding]] = reactive(list)

    def on_mount(self) -> None:
        self.auto_links = False
        self.screen.bindings_updated_signal.subscribe(self, self._follow, immediate=True)
        self._follow(self.screen)

    def _follow(self, _screen: object) -> None:
        by_action: dict[str, Binding] = {}
        for active in self.screen.active_bindings.values():
            if active.binding.show:
                by_action.setdefault(active.binding.action, active.binding)
        self.shown = [*by_action.values()]

    def render(self) -> Text:
        last = [binding for key in _ALWAYS_SHOWN for binding in self.shown if binding.key == key]
        others = [binding for binding in self.shown if binding not in last]
        while len(others) > 1 and self._line(others + last).cell_len > self.size.width:
            others.pop()
        return self._line(others + last)

    def _line(self, bindings: list[Binding]) -> Text:
        return Text("  ").join(map(self._entry, bindings))

    def _entry(self, binding: Binding) -> Text:
        palette = table_app(self).palette
        key = (self.app.get_key_display(binding), palette.accent)
        entry = as_text(self, [key, (f" {binding.description}", palette.bar)])
        return entry.on(click=f"app.simulate_key({binding.key!r})")
