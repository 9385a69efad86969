"""Writes protocol/schemas/ from the types in the source: python -m tests.protocol.schemas"""

import json
from functools import cache
from pathlib import Path

import jsonschema
import msgspec

from shithead_lan.arena import ask, conformance, stats
from shithead_lan.arena.contest.results import ContestResults
from shithead_lan.cli import known_tables, reports, score_report
from shithead_lan.game import review, stepper
from shithead_lan.game.cards import CARDS
from shithead_lan.game.rules.model import LATER_DEFAULTS, Rules
from shithead_lan.net import diagnostics
from shithead_lan.net.discovery import browser
from shithead_lan.net.transport import connection, handshake
from shithead_lan.players import base
from shithead_lan.players.external import messages as bot
from shithead_lan.table.log import record
from shithead_lan.table.wire import messages
from shithead_lan.ui.line import json_commands, json_messages

FOLDER = Path(__file__).parents[2] / "protocol" / "schemas"
SHAPES = {
    "to-bot": [bot.ToBot],
    "from-bot": [bot.FromBot],
    "link": [
        connection.Greeting,
        handshake.Knock,
        handshake.Challenge,
        handshake.Proof,
        handshake.Welcome,
        handshake.Refused,
        handshake.Settle,
    ],
    "peer": [messages.Message],
    "record": [record.RecordLine],
    "cli-table": [json_messages.Line],
    "to-table": [json_commands.CommandObject],
    "cli-list": [browser.Listed],
    "cli-doctor": [diagnostics.Check],
    "cli-rules": [Rules],
    "cli-step": [stepper.Answer, stepper.Refusal],
    "cli-verify": [reports.Verified, reports.Invalid],
    "cli-replay": [reports.StoryLine, reports.FrameLine],
    "cli-review": [review.ReviewedMove, reports.ReviewLine],
    "cli-scores": [score_report.Standing],
    "cli-tables": [known_tables.KnownTableLine],
    "cli-bot-check": [conformance.Stage, conformance.Verdict, base.Fault],
    "cli-bot-ask": [ask.Asked],
    "cli-arena": [stats.GameResult, stats.Standings],
    "cli-contest": [ContestResults],
}
# Peers sign every key, so there an unknown one is an error. Elsewhere keys may be added.
CLOSED = {"peer", "record"}
CARD_KEYS = {
    "card",
    "cards",
    "top",
    "hand",
    "known",
    "face_up",
    "face_down",
    "pile",
    "stock",
    "burned",
}


def generate(name):
    shapes, definitions = msgspec.json.schema_components(SHAPES[name])
    choices = [choice for shape in shapes for choice in shape.get("anyOf", [shape])]
    for title, definition in definitions.items():
        if name in CLOSED:
            definition["additionalProperties"] = False
        else:
            definition.pop("additionalProperties", None)
        properties = definition.get("properties", {})
        if "sig" in properties:
            del properties["sig"]["default"]
            definition["required"].append("sig")
        if title == "Rules":
            definition["required"] = [key for key in properties if key not in LATER_DEFAULTS]
        # Peers and bots may send any text for a card: the referee judges it, not the parser.
        if name not in {*CLOSED, "from-bot", "to-table"}:
            for key in CARD_KEYS & properties.keys():
                _strings_are_cards(properties[key])
    if "#/$defs/Card" in json.dumps(definitions):
        cards = [{"enum": list(CARDS)}]
        if name == "cli-replay":
            cards.append({"pattern": r"^\?[0-9]+$", "type": "string"})
        definitions["Card"] = {"anyOf": cards}
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": f"shithead-lan: one line of {name}",
        "anyOf": choices,
        "$defs": definitions,
    }


def _strings_are_cards(schema):
    if schema.get("type") == "string":
        schema.clear()
        schema["$ref"] = "#/$defs/Card"
    for inner in [*schema.get("anyOf", ()), *([schema["items"]] if "items" in schema else ())]:
        _strings_are_cards(inner)


def published(name):
    return json.loads((FOLDER / f"{name}.json").read_text(encoding="utf-8"))


@cache
def _validator(name):
    return jsonschema.Draft202012Validator(published(name))


def hold(name, lines):
    """Check JSON lines against a published schema, and return them parsed."""
    parsed = [json.loads(line) for line in lines]
    assert parsed, "there is nothing to check"
    for value in parsed:
        _validator(name).validate(value)
    return parsed


if __name__ == "__main__":
    for name in SHAPES:
        text = json.dumps(generate(name), indent=1, ensure_ascii=False)
        (FOLDER / f"{name}.json").write_text(text + "\n", encoding="utf-8")
