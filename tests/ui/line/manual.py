"""Writes the table in docs/play/plain.md from the actions: python -m tests.ui.line.manual"""

from pathlib import Path

from shithead_lan.ui.common.actions import GROUPS

PAGE = Path(__file__).parents[3] / "docs" / "play" / "plain.md"
_HEAD = "| Type | To |\n|---|---|\n"


def with_todays_table(page):
    rows = []
    for heading, actions in GROUPS.items():
        if heading == "Reactions":
            words = ", ".join(f"`{action.typed}`" for action in actions)
            rows += ["| **Reactions** | |", f"| {words} | react |"]
        else:
            rows.append(f"| **{heading}** | |")
            rows += [f"| `{action.typed}` | {action.help} |" for action in actions if action.typed]
    before, _, rest = page.partition(_HEAD)
    _, _, after = rest.partition("\n\n")
    return before + _HEAD + "\n".join(rows) + "\n\n" + after


if __name__ == "__main__":
    PAGE.write_text(with_todays_table(PAGE.read_text("utf-8")), "utf-8")
