"""Reading a typed line: a command if it starts with one, or else a move."""

from typing import Literal, TypeAlias

from shithead_lan.game.moves import IllegalMove
from shithead_lan.table import intents
from shithead_lan.table.intents import Intent
from shithead_lan.table.scene import Scene
from shithead_lan.text import quoted
from shithead_lan.ui.table_talk import names_in_lobby
from shithead_lan.ui.typed_moves import read_move, read_seat

# What a face answers by itself, without troubling the table.
Ask: TypeAlias = Literal["help", "rules", "table", "quit"]

MOVES_HELP = """\
Moves
  7, 7 7, 7h 7d, all 7   play cards; ten is 10 or t, and the others j, q, k, a
  pick up                take the pile
  flip, flip 2           turn over a face-down card
  chance                 flip the top of the stock, where the rules allow it
  ok, keep, a k 10       before play: the suggested face-up cards, those dealt, or your own three"""
ANY_TIME_HELP = """\
At any time
  table, rules, hint     show the table, the rules, or a good move
  say TEXT               chat
  drop                   vote to drop somebody who keeps the table waiting
  go on                  finish the game without those who have vanished
  quit                   leave the table"""
BETWEEN_GAMES_HELP = """\
Between games
  again                  play another game
  add BOT, remove NAME   seat a bot (random, greedy, expert or a command line), or empty a seat
  rules NAME, start      for the host: choose a preset or a rules file, and start"""
HELP = f"{MOVES_HELP}\n{ANY_TIME_HELP}\n{BETWEEN_GAMES_HELP}"

_WORDS: dict[str, Intent | Ask] = {
    "": "table",
    "table": "table",
    "look": "table",
    "help": "help",
    "?": "help",
    "rules": "rules",
    "quit": "quit",
    "exit": "quit",
    "leave": intents.Leave(),
    "bot": intents.LetBotFinish(),
    "hint": intents.AskForHint(),
    "start": intents.Start(),
    "again": intents.Rematch(),
    "rematch": intents.Rematch(),
    "ready": intents.Rematch(),
    "add": intents.AddBot("greedy"),
    "drop": intents.VoteToDrop(),
    "go on": intents.GoOn(),
}
_BETWEEN_GAMES: dict[str, Intent | Ask] = {
    "y": intents.Rematch(),
    "yes": intents.Rematch(),
    "r": intents.Rematch(),
    "n": "quit",
    "no": "quit",
    "q": "quit",
}


def needs_no_decision(line: str, scene: Scene) -> bool:
    """Whether a piped line can be used now, although there is nothing to decide."""
    word = _split(line)[0]
    if word in ("add", "remove", "rules"):
        return scene.stage == "lobby" or (word == "rules" and scene.stage != "searching")
    if word == "say":
        return scene.stage != "searching"
    return word in ("help", "quit", "exit", "leave", "stay", "bot")


def read_line(scene: Scene, line: str) -> Intent | Ask:
    """Raises IllegalMove with the reason if the line means nothing that can be done now."""
    word, rest = _split(line)
    whole = f"{word} {rest.lower()}".strip()
    if whole in _WORDS:
        return _WORDS[whole]
    match word:
        case "say" if rest:
            return intents.Say(rest)
        case "say":
            raise IllegalMove('type your message after "say"')
        case "add":
            return intents.AddBot(rest)
        case "rules":
            return intents.SetRules(rest)
        case "remove":
            return intents.Remove(read_seat(names_in_lobby(scene), rest))
    if scene.stage == "over" and whole in _BETWEEN_GAMES:
        return _BETWEEN_GAMES[whole]
    if scene.stage in ("lobby", "over"):
        raise IllegalMove(f'{quoted(line)} is not a command; type "help" for the list')
    return intents.Choose(read_move(scene, line))


def _split(line: str) -> tuple[str, str]:
    word, _, rest = line.strip().removeprefix("/").partition(" ")
    return word.lower(), rest.strip()
