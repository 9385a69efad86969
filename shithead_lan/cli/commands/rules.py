"""The `rules` and `step` commands."""

import sys
from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated, BinaryIO

import typer

from shithead_lan.cli import options as o
from shithead_lan.cli.output import print_json, warn
from shithead_lan.errors import BadUsage
from shithead_lan.limits import LINE_BYTES

if TYPE_CHECKING:
    from shithead_lan.game.rules.model import Rules


def rules(
    named: Annotated[
        str | None, typer.Argument(metavar="RULES", help="A preset, saved rules or a TOML file.")
    ] = None,
    option: Annotated[
        str | None, typer.Option("--rules", metavar="RULES", help="The same as the argument.")
    ] = None,
    settings: o.Settings = None,
    save: Annotated[
        str | None,
        typer.Option("--save", metavar="NAME", help="Keep the rules, for --rules NAME to find."),
    ] = None,
    as_toml: Annotated[bool, typer.Option("--toml", help="Print a rules file.")] = False,
    as_json: Annotated[bool, typer.Option("--json", help="Print the rules resolved.")] = False,
) -> None:
    """List the presets and your saved rules, or explain one set in plain words."""
    from shithead_lan.game.rules import writer
    from shithead_lan.store.rules_files import presets

    given = [name for name in (named, option) if name is not None]
    if len(set(given)) > 1:
        raise BadUsage("Two sets of rules were named. Give the argument or --rules, not both.")
    if as_json and as_toml:
        raise BadUsage("Give --json or --toml, not both.")
    chosen = o.chosen_rules(given[0] if given else "classic", settings or ())
    if save is not None:
        chosen = _saved(save, chosen, given)
    listing = not given and not settings and save is None
    if as_toml:
        sys.stdout.buffer.write(writer.as_toml(chosen).encode())
    elif as_json:
        for each in presets().values() if listing else [chosen]:
            print_json(each)
    else:
        typer.echo("\n".join(_list_lines() if listing else _explanation_lines(chosen)))


def step() -> None:
    """Be the referee for a program: answer each JSON line on stdin with one on stdout.

    Send {"rules": "classic", "position": {...}, "move": {...}}. The answer has the next position,
    its legal moves and the events, or else an error.
    """
    from shithead_lan.game.stepper import Stepper
    from shithead_lan.store.rules_files import presets

    stepper = Stepper(presets())
    for line in _lines(sys.stdin.buffer):
        print_json(stepper.reply(line))


def _saved(name: str, chosen: "Rules", given: list[str]) -> "Rules":
    from shithead_lan.store.rules_files import lookup_name
    from shithead_lan.store.saved_rules import save_rules

    # Only a change to the saved rules themselves replaces them.
    saved = save_rules(name, chosen, replace=lookup_name(name) in map(lookup_name, given))
    taken = "" if lookup_name(name) in ("", lookup_name(saved.name)) else "That name is taken. "
    warn(f"{taken}Saved. To play: shithead-lan play --rules {lookup_name(saved.name)}")
    return saved


def _list_lines() -> Iterator[str]:
    from shithead_lan.store.files import shown
    from shithead_lan.store.rules_files import presets, saved_folder
    from shithead_lan.store.saved_rules import saved_rules

    for name, preset in presets().items():
        yield f"{name:9}{preset.description}"
    saved = saved_rules(warn)
    if saved:
        yield f"\nSaved in {shown(saved_folder())}"
        yield from (f"{name:8} {each.description}".rstrip() for name, each in saved.items())
    yield ""
    yield "Read one:    shithead-lan rules chaos"
    yield "Play one:    shithead-lan play --rules chaos    (classic is the default)"
    yield "Change one:  shithead-lan play --set 7=reverse --set chance=true"
    yield "Keep one:    shithead-lan rules pub --set jump_in=true --save ours"


def _explanation_lines(chosen: "Rules") -> Iterator[str]:
    from shithead_lan.game.rules.describe import explain, how_to_play

    yield f"{chosen.name}: {chosen.description}" if chosen.description else chosen.name
    for heading, lines in (("How to play", how_to_play(chosen)), ("House rules", explain(chosen))):
        yield f"\n{heading}"
        yield from (f"  {line}" for line in lines)


def _lines(stream: BinaryIO) -> Iterator[bytes]:
    """Each line. Of one past the limit, just enough is kept to show that it is."""
    while line := stream.readline(LINE_BYTES + 1):
        yield line
        while line and not line.endswith(b"\n"):
            line = stream.readline(LINE_BYTES)
