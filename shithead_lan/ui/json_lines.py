"""The JSON face: one object a line on stdout, and moves or commands on stdin."""

import json

import msgspec

from shithead_lan.game.explanation import explain
from shithead_lan.game.moves import IllegalMove, Move, respelled
from shithead_lan.table.intents import Choose, Intent, Leave
from shithead_lan.table.result import Player
from shithead_lan.table.scene import Dealt, Finished, Happened, Hint, News, Notice, Refused, Scene
from shithead_lan.text import tidy
from shithead_lan.ui import json_messages as lines
from shithead_lan.ui.choosing import check_choice, is_new_decision, my_view
from shithead_lan.ui.commands import HELP, read_line
from shithead_lan.ui.face import Evening
from shithead_lan.ui.line_face import run_lines
from shithead_lan.ui.streams import Output

_LONGEST_REASON = 200
_CUT_OFF = 'Too few of the others can be reached. Wait, or send "go on" to go on without them.'


def run_json(evening: Evening, *, attended: bool) -> None:
    run_lines(evening, JsonFace, attended)


class JsonFace:
    def __init__(self, output: Output) -> None:
        self._output = output
        self._last = Scene(stage="searching")
        self._lobby: lines.LobbyLine | None = None

    def say(self, sentence: str) -> None:
        self._write(Notice(sentence))

    def show(self, scene: Scene) -> None:
        for news in scene.news:
            if not (scene.autopilot and isinstance(news, Happened)):
                self._write(_line_for(scene, news))
        if scene.status and scene.status != self._last.status:
            self.say(scene.status)
        if scene.cut_off and not self._last.cut_off:
            self.say(_CUT_OFF)
        if scene.stage == "lobby" and (lobby := _lobby(scene)) != self._lobby:
            self._lobby = lobby
            self._write(lobby)
        if is_new_decision(self._last, scene):
            self._describe(scene)
        self._last = scene

    def hear(self, scene: Scene, line: str) -> Intent | None:
        if not line.strip():
            return None
        try:
            meant = _read_object(scene, line) if line.lstrip()[0] == "{" else read_line(scene, line)
        except IllegalMove as refusal:
            self._write(lines.RefusedLine(str(refusal)))
            return None
        match meant:
            case "quit":
                return Leave()
            case "help":
                self.say(HELP)
            case "rules":
                self.say("\n".join(explain(scene.rules if scene.view else scene.next_rules)))
            case "table":
                self._describe(scene)
            case _:
                return meant
        return None

    def _describe(self, scene: Scene) -> None:
        if scene.view and scene.stage == "playing":
            view = my_view(scene) if scene.legal else scene.view
            self._write(lines.TurnLine(scene.game, view, scene.legal))
        else:
            self._write(_lobby(scene))

    def _write(self, line: lines.Line) -> None:
        # Escaped to ASCII, so that the line is the same bytes whatever stdout's encoding is.
        self._output.write(json.dumps(msgspec.to_builtins(line), separators=(",", ":")) + "\n")


def _read_object(scene: Scene, line: str) -> Choose:
    try:
        move = respelled(msgspec.json.decode(line, type=Move))
    except (msgspec.DecodeError, RecursionError) as error:
        raise IllegalMove(f"that is not a move: {tidy(str(error), _LONGEST_REASON)}") from None
    check_choice(scene, move)
    return Choose(move)


def _lobby(scene: Scene) -> lines.LobbyLine:
    players = tuple(Player(chair.name, chair.id, chair.bot is not None) for chair in scene.lobby)
    return lines.LobbyLine(players, scene.next_rules)


def _line_for(scene: Scene, news: News) -> lines.Line:
    match news:
        case Dealt(game=game, ms=ms, again=again):
            return lines.RedealtLine(game, ms) if again else lines.DealtLine(game, ms)
        case Happened(events):
            return lines.EventsLine(scene.game, events)
        case Finished(result, record):
            return lines.ResultLine(**msgspec.structs.asdict(result), record=record)
        case Refused(text):
            return lines.RefusedLine(text)
        case Hint(move):
            return lines.HintLine(move)
    return news
