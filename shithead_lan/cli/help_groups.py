"""Lists the commands in `--help` by what people came to do."""

from typing import Any

from typer.core import TyperGroup

GROUPS = {
    "To play": ("play", "host", "join", "again", "resume", "rules"),
    "To look back": ("scores", "tables", "review", "replay", "verify"),
    "When friends cannot find you": ("list", "doctor"),
    "To write and rate bots": ("bot", "arena", "contest", "step"),
}
_LONGEST_SUMMARY = 200


class GroupedCommands(TyperGroup):
    # Releases of Typer differ on which package the types of these arguments come from.
    def format_commands(self, ctx: Any, formatter: Any) -> None:
        widest = max(map(len, self.commands))
        for heading, names in GROUPS.items():
            rows = [
                (name.ljust(widest), self.commands[name].get_short_help_str(_LONGEST_SUMMARY))
                for name in names
            ]
            with formatter.section(heading):
                formatter.write_dl(rows)
