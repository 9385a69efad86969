"""The plain face: one line after another, for screen readers and pipes."""

import sys
from collections.abc import Iterable, Iterator

from shithead_lan.game.explanation import HOW_TO_PLAY, explain, goal
from shithead_lan.game.moves import IllegalMove
from shithead_lan.game.rules import Rules
from shithead_lan.table.intents import Choose, Intent, Leave
from shithead_lan.table.scene import Finished, Hint, Listening, News, Refused, Scene
from shithead_lan.ui.choosing import is_needless_pick_up, is_new_decision
from shithead_lan.ui.commands import ANY_TIME_HELP, BETWEEN_GAMES_HELP, MOVES_HELP, Ask, read_line
from shithead_lan.ui.face import Evening, Look
from shithead_lan.ui.lettering import with_faces
from shithead_lan.ui.line_face import run_lines
from shithead_lan.ui.plain_table import lobby_lines, prompt_lines, table_lines
from shithead_lan.ui.streams import Output, as_text
from shithead_lan.ui.table_talk import (
    BOT_FINISHED,
    BOT_FINISHES,
    MAYBE_OVER,
    absentee,
    in_game,
    lobby_status,
    out_of_reach,
    tell_news,
    tell_result,
    waiting_for_return,
    wants_rematch_answer,
)
from shithead_lan.ui.typed_moves import names_no_move
from shithead_lan.ui.words import Narrator, bot_is_finishing

_QUIT = 'Type "leave" to {}, "bot" to let a bot finish for you and then leave, or "stay".'
_CUT_OFF = 'Wait, type "go on" to go on without them, or "quit".'
_AGAIN = 'Type "again" for a rematch, or "quit".'


def run_plain(evening: Evening, look: Look, *, attended: bool) -> None:
    run_lines(evening, lambda output: PlainFace(output, look.for_stdout()), attended)


class PlainFace:
    def __init__(self, output: Output, look: Look) -> None:
        self._output = output
        self._ascii = look.ascii
        self._rings = sys.stdout is not None and sys.stdout.isatty()
        self._last = Scene(stage="searching")
        self._standing: list[str] = []
        self._rules_told: Rules | None = None
        self._unconfirmed: Choose | None = None

    def say(self, sentence: str) -> None:
        self._write([sentence])

    def show(self, scene: Scene) -> None:
        for news in scene.news:
            self._write(self._news(scene, news))
        if scene.stage != "searching":
            self._tell_rules(scene)
        standing = list(self._what_stands(scene))
        self._write(line for line in standing if line not in self._standing)
        # Its countdown would make it a new line in every scene.
        if (away := absentee(scene)) and away != absentee(self._last) and not scene.cut_off:
            self.say(waiting_for_return(away))
        if is_new_decision(self._last, scene):
            self._unconfirmed = None
            self._write(["", *self._answer(scene, "table")])
            if self._rings:
                self._output.write("\a")
        self._last, self._standing = scene, standing

    def hear(self, scene: Scene, line: str) -> Intent | None:
        asked, self._unconfirmed = self._unconfirmed, None
        word = line.strip().lower()
        if asked and word in ("y", "yes"):
            return asked
        if word == "stay" or (asked and word in ("n", "no")):
            line = "table"
        try:
            return self._meet(scene, read_line(scene, line), asked)
        except IllegalMove as refusal:
            chatty = scene.join_command and names_no_move(line)
            advice = ' To chat, put "say" first.' if chatty else ""
            self.say(with_faces(scene.rules, str(refusal)) + advice)
            return None

    def _meet(self, scene: Scene, meant: Intent | Ask, asked: Choose | None) -> Intent | None:
        if isinstance(meant, Leave) or (meant == "quit" and not in_game(scene)):
            self.say(f"You are leaving the {'game' if in_game(scene) else 'table'}.")
            return Leave()
        if isinstance(meant, str):
            self._write(self._answer(scene, meant))
            return None
        doubtful = isinstance(meant, Choose) and is_needless_pick_up(scene.legal, meant.move)
        if isinstance(meant, Choose) and doubtful and meant != asked:
            self._unconfirmed = meant
            self.say('You have a card that fits. Type "yes" to pick up anyway, or play it.')
            return None
        return meant

    def _write(self, lines: Iterable[str]) -> None:
        if text := as_text(lines, self._ascii):
            self._output.write(text)

    def _news(self, scene: Scene, news: News) -> Iterable[str]:
        match news:
            case Listening(table, _, _, code):
                return [f"You are at {table}." + (f" Its code is {code}." if code else "")]
            case Finished(result, record):
                return ["", *tell_result(scene, result), f"The record is in {record}"]
            case Refused(text):
                return [with_faces(scene.rules, text)]
            case Hint(move):
                return [f"Hint: {Narrator.of(scene).move(move)}."]
        return (told.text for told in tell_news(scene, news))

    def _tell_rules(self, scene: Scene) -> None:
        rules = scene.next_rules if scene.stage in ("lobby", "over") else scene.rules
        # The lobby's rules, since passing that alternates from game to game is not a change.
        if scene.next_rules != self._rules_told:
            self._rules_told = scene.next_rules
            self._write([*self._answer(scene, "rules"), goal(rules)])
            self.say('Type "help" to learn the game and what to type.')

    def _what_stands(self, scene: Scene) -> Iterator[str]:
        """Lines that are said once, when they become true."""
        if scene.status:
            yield scene.status
        if scene.stage == "lobby":
            if scene.join_command:
                yield f"Others can join with: {scene.join_command}"
            yield from lobby_lines(scene)
        elif scene.stage == "dealing":
            yield Narrator.of(scene).shuffle(scene)
        elif scene.stage == "over" and not scene.autopilot:
            yield _AGAIN if wants_rematch_answer(scene) else lobby_status(scene)
        elif scene.view and scene.view.phase == "prepare" and not (scene.legal or scene.autopilot):
            yield Narrator.of(scene).waiting_for(scene.view)
        if bot_is_finishing(scene):
            yield BOT_FINISHED if scene.stage == "over" else BOT_FINISHES
        if vote := scene.drop_vote:
            how = "" if vote.mine else ' Type "drop" to agree.'
            name = scene.chairs[vote.seat].name
            yield f"{name} is keeping the table waiting: {vote.votes} of {vote.needed} votes.{how}"
        if scene.cut_off:
            yield f"{out_of_reach(scene)} {MAYBE_OVER} {_CUT_OFF}"

    def _answer(self, scene: Scene, ask: Ask) -> list[str]:
        between_games = scene.stage in ("lobby", "over")
        match ask:
            case "help":
                # Only what can be typed now, so that the goal stays on a screen of 24 lines.
                now = BETWEEN_GAMES_HELP if between_games else MOVES_HELP
                return [*HOW_TO_PLAY, *now.splitlines(), *ANY_TIME_HELP.splitlines()]
            case "quit":
                return [_QUIT.format("give up and rank last" if scene.join_command else "give up")]
            case "rules":
                rules = scene.next_rules if between_games else scene.rules
                return [f"The rules are {rules.name}:", *(f"  {line}" for line in explain(rules))]
        if between_games:
            return list(lobby_lines(scene))
        if scene.view is None:
            return [scene.status or "The game has not begun."]
        return [*table_lines(scene, scene.view), *prompt_lines(scene, scene.view)]
