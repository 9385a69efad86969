"""The plain face: one line after another, for screen readers and pipes."""

import sys
from collections.abc import Iterable, Iterator

from shithead_lan.game.explanation import HOW_TO_PLAY, explain
from shithead_lan.game.moves import IllegalMove
from shithead_lan.table.intents import Choose, Intent, Leave
from shithead_lan.table.scene import Finished, Hint, Listening, News, Refused, Scene
from shithead_lan.ui.choosing import is_needless_pick_up, is_new_decision
from shithead_lan.ui.commands import HELP, Ask, read_line
from shithead_lan.ui.face import Evening, Look
from shithead_lan.ui.lettering import safe, with_faces
from shithead_lan.ui.line_face import run_lines
from shithead_lan.ui.plain_table import lobby_lines, prompt_lines, table_lines
from shithead_lan.ui.streams import Output
from shithead_lan.ui.table_talk import (
    CUT_OFF,
    in_game,
    lobby_status,
    tell_news,
    tell_result,
    wants_rematch_answer,
)
from shithead_lan.ui.words import Narrator

_QUIT = 'Type "leave" to give up and rank last, "bot" to let a bot finish for you, or "stay".'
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
        self._rules_told: object = None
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
            self.say(with_faces(scene.rules, str(refusal)))
            return None

    def _meet(self, scene: Scene, meant: Intent | Ask, asked: Choose | None) -> Intent | None:
        if meant == "quit" and not in_game(scene):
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
        if text := "".join(f"{safe(line, self._ascii)}\n" for line in lines):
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
        # Passing that alternates from game to game is not a change of rules.
        if (essence := (rules.name, rules.powers)) != self._rules_told:
            self._rules_told = essence
            self._write(
                [*self._answer(scene, "rules"), 'Type "help" to learn the game and what to type.']
            )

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
        if vote := scene.drop_vote:
            how = "" if vote.mine else ' Type "drop" to agree.'
            name = scene.chairs[vote.seat].name
            yield f"{name} is keeping the table waiting: {vote.votes} of {vote.needed} votes.{how}"
        if scene.cut_off:
            yield f'{CUT_OFF} Wait, or type "go on" to finish without them.'

    def _answer(self, scene: Scene, ask: Ask) -> list[str]:
        between_games = scene.stage in ("lobby", "over")
        match ask:
            case "help":
                return [*HOW_TO_PLAY, *HELP.splitlines()]
            case "quit":
                return [_QUIT]
            case "rules":
                rules = scene.next_rules if between_games else scene.rules
                return [f"The rules are {rules.name}:", *(f"  {line}" for line in explain(rules))]
        if between_games:
            return list(lobby_lines(scene))
        if scene.view is None:
            return [scene.status or "The game has not begun."]
        return [*table_lines(scene, scene.view), *prompt_lines(scene, scene.view)]
