"""Everything that a player can do, in one table.

The full screen's keys, the typed words, the help in every front end and the answers that prompts
offer all come from these rows. Choosing cards and reading an argument have parsers of their own.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal, TypeAlias

from shithead_lan.game.moves import Blind, Chance, HighOrLow, PickUp, Play, Prepare
from shithead_lan.game.rules.model import Rules
from shithead_lan.game.rules.rulebook import rulebook_for
from shithead_lan.session.model import commands
from shithead_lan.session.model.snapshot import Snapshot
from shithead_lan.ui.common import offered
from shithead_lan.ui.common.situation import between_games, in_game, only_bots_are_left

# When a line that was piped in ahead of time is used, unless a prompt offers it sooner.
Piped: TypeAlias = Literal["at once", "at a table", "between games", "in turn"]


@dataclass(frozen=True)
class Action:
    """One thing that a player can do.

    Attributes:
        name: What is typed for it, and its label beside a key.
        keys: Textual's names for its keys, separated by commas. Empty if it has none.
        help: What it does, as words that could follow "to".
        command: None if the front end does it itself, or must first be told more.
        offered: Whether its keys work. Words can always be typed, and the table says why not.
        also: Other words for it.
        usage: How it is typed, if not as its name. Empty if only the full screen has it.
        exists: Whether some rules have it at all.
    """

    name: str
    keys: str
    help: str
    command: commands.PlainCommand | None = None
    offered: Callable[[Snapshot], bool] = offered.always
    also: tuple[str, ...] = ()
    usage: str | None = None
    exists: Callable[[Rules], bool] = lambda rules: True
    piped: Piped = "in turn"

    @property
    def words(self) -> tuple[str, ...]:
        """The whole lines that mean this action."""
        return (self.name, *self.also) if self.usage is None else ()

    @property
    def typed(self) -> str:
        return self.name if self.usage is None else self.usage


def _has_calls(rules: Rules) -> bool:
    return any("high_or_low" in powers for powers in rules.powers.values())


# fmt: off
_MOVES = (
    Action("play", "", "play cards; words work too: two sevens, queen of hearts",
           offered=offered.if_legal(Play), usage="7, 7 7, 7h, all 7"),
    Action("pick up", "p", "pick up the pile", offered=offered.if_legal(PickUp), usage="pick up"),
    Action("flip", "", "turn over a face-down card", offered=offered.if_legal(Blind), usage="flip",
           exists=lambda rules: rules.table_cards > 0),
    Action("swap", "", "choose face-up cards: the suggested, the dealt, or your own",
           offered=offered.if_legal(Prepare), usage="ok, keep, a k 10",
           exists=lambda rules: rules.table_cards > 0),
    Action("undo swap", "d", "undo the swap that was already made for you",
           offered=offered.if_legal(Prepare), usage="", exists=lambda rules: rules.table_cards > 0),
    Action("chance", "s", "flip the top of the stock", offered=offered.if_legal(Chance),
           usage="chance", exists=lambda rules: rules.chance),
    Action("name a rank", "", "name the rank that a card counts as", usage="joker as 7",
           exists=lambda rules: bool(rulebook_for(rules).any_rank)),
    Action("higher", "up", "call that the next card must be higher",
           commands.SubmitMove(HighOrLow("higher")), offered.if_legal(HighOrLow), usage="higher",
           exists=_has_calls),
    Action("lower", "down", "call that the next card must be lower",
           commands.SubmitMove(HighOrLow("lower")), offered.if_legal(HighOrLow), usage="lower",
           exists=_has_calls),
    Action("throw in", "", "lay a match that you have just drawn", offered=offered.keep,
           usage="throw", exists=lambda rules: rules.throw_in),
    Action("keep it", "n,backspace", "keep a match that you have just drawn", offered=offered.keep,
           usage="keep", exists=lambda rules: rules.throw_in),
    Action("jump", "tab", "lay cards out of turn, when you are told that you can", usage="jump",
           offered=lambda snapshot: bool(snapshot.jumps),
           exists=lambda rules: rules.jump_in or rules.opener == "race"),
    Action("hint", "h", "be told a good move", commands.AskForHint(), offered.hint),
)
_BETWEEN_GAMES = (
    Action("ready", "r", "be dealt in to the next game", commands.Rematch(), offered.ready,
           also=("again", "rematch")),
    Action("start", "enter,s", "start the game, if you are the host", commands.StartGame(),
           offered.start),
    Action("add bot", "b,a", "seat a bot", offered=between_games, usage="add BOT"),
    Action("remove", "x", "empty a seat", offered=offered.remove, usage="remove NAME"),
    Action("change rules", "e", "choose other rules, or propose them to the host",
           offered=between_games, usage="rules NAME"),
    Action("set", "", "change one rule, as in: set 7=reverse", offered=between_games,
           usage="set KEY=VALUE"),
    Action("review", "v", "hear the coach on the last game", offered=offered.review, usage=""),
)
_ANY_TIME = (
    Action("chat", "c,slash", "chat", offered=offered.with_others, usage="say TEXT"),
    Action("react", "f", "react", offered=offered.with_others, usage=""),
    Action("options", "o", "set the speed, the motion and tips", usage=""),
    Action("help", "question_mark,f1", "learn the game", also=("?",), piped="at once"),
    Action("help more", "", "see everything else that can be typed", also=("more",),
           piped="at once"),
    Action("quit", "q,f10", "leave the table", also=("exit",), piped="at once"),
)
_QUESTIONS = (
    Action("table", "", "hear every seat, the pile and your choices", also=("", "look")),
    Action("hand", "", "hear your cards, with their suits", also=("my hand", "cards", "my cards")),
    Action("pile", "", "hear the pile's top cards, and the stock", also=("top", "stock")),
    Action("look at", "", "hear one seat's cards", usage="look NAME"),
    Action("status", "", "hear who is awaited, and for how long", also=("who", "turn"),
           piped="at a table"),
    Action("scores", "", "hear the standings", also=("score", "standings"), piped="between games"),
    Action("rules", "", "hear the rules in use", also=("powers",), piped="at a table"),
    Action("proof", "", "hear how the deal was checked", also=("audit", "fair deal", "verify"),
           piped="at a table"),
    Action("repeat", "", "hear again what was just said", also=("what",)),
    Action("last", "", "hear the moves since your own", also=("last move",)),
    Action("history", "l", "look back over the game", also=("log",)),
)
_MORE_IN_A_GAME = (
    Action("rock", "r", "throw rock for the deal", commands.Throw("rock"),
           lambda snapshot: snapshot.must_throw),
    Action("paper", "p", "throw paper for the deal", commands.Throw("paper"),
           lambda snapshot: snapshot.must_throw),
    Action("scissors", "s", "throw scissors for the deal", commands.Throw("scissors"),
           lambda snapshot: snapshot.must_throw),
    Action("always jump", "", "jump in and throw in without being asked", commands.AlwaysJumpIn(),
           also=("always jump in", "always jump on"), piped="at a table",
           exists=lambda rules: rules.jump_in or rules.throw_in),
    Action("always jump off", "", "be asked again", commands.AlwaysJumpIn(False),
           also=("always jump in off",), piped="at a table",
           exists=lambda rules: rules.jump_in or rules.throw_in),
    Action("give up", "u", "lose this game now, and stay at the table", commands.GiveUp(),
           lambda snapshot: snapshot.can_give_up, also=("resign", "concede")),
    Action("skip", "enter", "skip to the result, once only bots are left in",
           offered=only_bots_are_left, usage=""),
    Action("bot", "", "let a bot finish for you, and then leave", commands.LetBotFinish(), in_game,
           piped="at once"),
    Action("leave", "", "leave at once, and rank last", commands.LeaveTable(), piped="at once"),
    Action("tips off", "", "hear no more tips", piped="at once"),
    Action("tips on", "", "hear the tips again, from the first", piped="at once"),
)
_WAITING = (
    Action("pause", "z", "pause the game for everybody", commands.Pause(),
           lambda snapshot: snapshot.can_pause and not between_games(snapshot), piped="at a table"),
    Action("go on", "g", "end a pause, or go on without those who are gone", commands.GoOn(),
           offered.go_on, also=("resume", "unpause", "continue")),
    Action("wait", "w", "hold the seat of somebody who is away for longer", commands.WaitLonger(),
           lambda snapshot: snapshot.can_wait_longer, also=("wait longer",), piped="at a table"),
    Action("drop", "v", "vote to drop somebody who keeps the table waiting", commands.VoteToDrop(),
           offered.drop),
)
_MORE_BETWEEN_GAMES = (
    Action("sit out", "z", "watch the next game", commands.SitOut(), offered.sit_out,
           also=("watch",), piped="between games"),
    Action("sit", "i", "take a free seat", commands.TakeSeat(),
           lambda snapshot: snapshot.can_take_seat,
           also=("sit down", "sit in", "take a seat", "take seat"), piped="between games"),
    Action("keep rules", "", "save the table's rules on this computer", usage="keep rules NAME"),
    Action("new host", "h", "vote to move on from a host who does not start",
           commands.ReplaceHost(), offered.new_host, also=("replace host",), piped="between games"),
    Action("host", "m", "host the table yourself, when nobody else can be reached",
           commands.HostAlone(), lambda snapshot: snapshot.can_host_alone, also=("host alone",)),
)
_HOSTING = (
    Action("accept", "y", "use the proposed rules", commands.AnswerProposal(True),
           offered.answer_proposal, piped="between games"),
    Action("decline", "n", "refuse the proposed rules", commands.AnswerProposal(False),
           offered.answer_proposal, piped="between games"),
    Action("let in", "y", "let an unknown player in", commands.AnswerNewcomer(True),
           offered.answer_newcomer, also=("admit",)),
    Action("turn away", "n", "keep an unknown player out", commands.AnswerNewcomer(False),
           offered.answer_newcomer),
    Action("settings", "t", "set a match, the timers and hints", offered=offered.to_the_host,
           usage=""),
    Action("match", "", "play so many games for a champion", usage="match 3, match off"),
    Action("turn limit", "", "set the seconds for a move, or off", usage="turn limit 30"),
    Action("grace", "", "set the seconds for which a seat is held", usage="grace 90"),
    Action("hints", "", "allow hints, or not", usage="hints on, hints off"),
)
# fmt: on

# A reaction is a line of chat with a word and a key of its own.
_REACTIONS = tuple(
    Action(word, key, text, commands.Say(text), offered.with_others, piped="at a table")
    for word, key, text in [
        ("nice", "plus", "Nice one!"),
        ("ouch", "minus", "Ouch!"),
        ("haha", "right_parenthesis", "Ha ha!"),
        ("wow", "exclamation_mark", "No way!"),
        ("hurry", "full_stop", "Any day now..."),
        ("gg", "equals_sign", "Good game!"),
    ]
)

# By the heading under which the help lists them.
GROUPS = {
    "In a game": _MOVES,
    "Between games": _BETWEEN_GAMES,
    "At any time": _ANY_TIME,
    "Questions": _QUESTIONS,
    "More in a game": _MORE_IN_A_GAME,
    "When somebody needs time": _WAITING,
    "More between games": _MORE_BETWEEN_GAMES,
    "For the host": _HOSTING,
    "Reactions": _REACTIONS,
}
ACTIONS = {action.name: action for group in GROUPS.values() for action in group}
