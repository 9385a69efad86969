import random

import pytest
from msgspec.structs import replace

from shithead_lan.game.moves import (
    Blind,
    Chance,
    HighOrLow,
    IllegalMove,
    Jump,
    Nominate,
    PickUp,
    Play,
    Prepare,
)
from shithead_lan.game.rules.parser import with_settings
from shithead_lan.session.model import commands
from shithead_lan.store.rules_files import preset
from shithead_lan.ui.common.glyphs import to_ascii
from shithead_lan.ui.common.move_parser import read_move
from shithead_lan.ui.common.wording.narrator import Narrator
from shithead_lan.ui.line.command_parser import read_line
from tests.support.choices import in_any_order, offered_moves
from tests.support.lines import as_typed
from tests.support.sample_snapshots import (
    BLIND,
    CHANCE,
    LOBBY,
    NINES,
    NOMINATING,
    OPTIONAL,
    PREPARING,
    TURN,
    WAITING,
    ended,
    mine,
)

FACE_UP = mine("", "4C 5C", rules="basic", pile="KD")
QUEENS = mine("QC QH AS AD")
JOKER = mine("XR", rules=with_settings(preset("classic"), ["jokers=yes", "X=wild,any_rank"]))
THROWING = mine(
    "5D 5H KC", rules="riot", pile="5C", position={"phase": "throw_in", "laid": 1, "drawn": ("5H",)}
)
JUMPING = replace(
    mine("5H 5S KC", rules="riot", pile="5C 5D", position={"turn": 1}), jumps=(Jump(("5H", "5S")),)
)
EIGHTS = mine("8C 8H XR", rules=JOKER.rules)
CALLING = mine(
    "4C",
    rules=with_settings(preset("classic"), ["8=high_or_low"]),
    pile="8C",
    position={"phase": "high_or_low", "laid": 1},
)
RACING = replace(
    mine("AC AH 5D", rules="it", position={"phase": "race", "must": "A"}),
    race_for="A",
    jumps=(Jump(("AC",)), Jump(("AC", "AH"))),
)
LAST_HAND = mine("5C", "5D KC", rules=replace(preset("classic"), hand_with_face_up=True))


def changed(*settings):
    return commands.SetRules(with_settings(LOBBY.next_rules, settings))


@pytest.mark.parametrize(
    ("snapshot", "spellings", "move"),
    [
        (TURN, ["7", "7d", "7♦", " Play 7D "], Play(("7D",))),
        (TURN, ["7s"], Play(("7S",))),
        (
            TURN,
            ["7 7", "77", "7d 7s", "7,7", "all 7", "7 all", "all 7s", "7 7d"],
            Play(("7D", "7S")),
        ),
        (TURN, ["10", "t", "T", "ten", "tc", "10c"], Play(("10C",))),
        (mine("AC", rules="it"), ["1", "a", "one", "1c", "1♣"], Play(("AC",))),
        (QUEENS, ["queen of hearts", "play the Queen of Hearts", "q hearts"], Play(("QH",))),
        (QUEENS, ["a queen", "queen", "play a q"], Play(("QC",))),
        (QUEENS, ["two queens", "2 queens", "both queens", "a pair of queens"], Play(("QC", "QH"))),
        (QUEENS, ["a a", "all aces", "two aces", "ad as", "all as"], Play(("AD", "AS"))),
        (JOKER, ["joker as 7", "the red joker as a seven"], Play(("XR",), rank="7")),
        (EIGHTS, ["8 8 joker", "two eights and a joker as 8"], Play(("8C", "8H", "XR"), rank="8")),
        (CALLING, ["higher", "h", "call high", "up"], HighOrLow("higher")),
        (CALLING, ["lower", "l", "go lower", "down"], HighOrLow("lower")),
        (RACING, ["jump", "1 1", "all ones", "play two ones"], Jump(("AC", "AH"))),
        (THROWING, ["throw", "yes", "throw it in", "5", "5h"], Jump(("5H",))),
        (THROWING, ["keep", "no", "pass"], Jump()),
        (JUMPING, ["jump", "jump in", "snap", "jump 5 5"], Jump(("5H", "5S"))),
        (LAST_HAND, ["all 5", "5 5", "two fives"], Play(("5C", "5D"))),
        (NINES, ["9"], Play(("9H",))),
        (OPTIONAL, ["pick up", "p", "pickup", "pick_up", "take the pile"], PickUp()),
        (FACE_UP, ["pick up 5", "p 5c"], PickUp(("5C",))),
        (BLIND, ["flip", "1", "blind 1", "flip one", "flip a face down card"], Blind(0)),
        (BLIND, ["flip 3", "3", "f3"], Blind(2)),
        (CHANCE, ["chance", "take a chance"], Chance()),
        (NOMINATING, ["cy", "C", "3", "nominate Cy"], Nominate(2)),
        (NOMINATING, ["me"], Nominate(0)),
        (PREPARING, ["keep", "3 4 a"], Prepare(("3S", "4S", "AS"))),
        (PREPARING, ["ok", "2c 10d as", "a 2, a 10 and an ace"], Prepare(("2C", "10D", "AS"))),
    ],
)
def test_the_ways_to_type_a_move(snapshot, spellings, move):
    assert [read_move(snapshot, line) for line in spellings] == [move] * len(spellings)


@pytest.mark.parametrize(
    ("snapshot", "line", "why"),
    [
        (TURN, "k", "KH is not lower than 9S"),
        (TURN, "7 7 7", "only 2 of the sevens"),
        (TURN, "4 7", "not of one rank"),
        (TURN, "7h", "7H is not in your hand"),
        (TURN, "flip", "face-down cards come last"),
        (TURN, "banana", '"banana" is not a card'),
        (WAITING, "7", "not your turn"),
        (BLIND, "k", "only face-down cards left"),
        (BLIND, "4", "no such face-down card"),
        (FACE_UP, "p", "name one face-up card"),
        (NOMINATING, "zed", "names no one seat"),
        (PREPARING, "2 3", "three cards"),
        (PREPARING, "pick up", "face-up cards first"),
        (PREPARING, "flip 2", "face-up cards first"),
        (PREPARING, "all 7", "face-up cards first"),
        (PREPARING, "a 2 10 5", "three cards"),
        (JUMPING, "5 5", "not your turn"),
        (JUMPING, "jump 5", "must complete four"),
        (WAITING, "jump", "nothing to jump in with"),
        (THROWING, "5d", "not in what you just drew"),
        (THROWING, "pick up", 'first type "throw"'),
        (CALLING, "4", '"higher" or "lower"'),
        (RACING, "5", "the race is to lay"),
        (LOBBY, "set", "what to change"),
        (LOBBY, "set 7=banana", "not a power"),
        (LOBBY, "grace off", "number of seconds"),
        (LOBBY, "match soon", "number of games"),
        (TURN, "all", "takes one rank"),
        (TURN, "say", "your message"),
    ],
)
def test_a_refusal_says_why(snapshot, line, why):
    with pytest.raises(IllegalMove, match=why):
        read_line(snapshot, line)


@pytest.mark.parametrize(
    ("snapshot", "line", "meant"),
    [
        (TURN, "say Hello  There", commands.Say("Hello  There")),
        (TURN, "/HINT", commands.AskForHint()),
        (TURN, "go on", commands.GoOn()),
        (TURN, "drop", commands.VoteToDrop()),
        (LOBBY, "add python My Bot.py", commands.AddBot("python My Bot.py")),
        (LOBBY, "remove robo", commands.Remove(2)),
        (replace(LOBBY, watchers=("Dee",)), "remove dee", commands.Remove(3)),
        (LOBBY, "rules chaos", commands.SetRules("chaos")),
        (LOBBY, "set 7 = miss a turn", changed("7=skip")),
        (LOBBY, "set 7=reverse jump_in=yes", changed("7=reverse", "jump_in=true")),
        (LOBBY, "propose chance=on", changed("chance=true")),
        (LOBBY, "propose pub", commands.SetRules("pub")),
        (LOBBY, "keep rules as Our Way", commands.KeepRules("Our Way")),
        (LOBBY, "save rules", commands.KeepRules()),
        (LOBBY, "turn limit 30s", commands.SetTurnLimit(30)),
        (LOBBY, "set turn_limit=off", commands.SetTurnLimit(None)),
        (LOBBY, "grace 2 minutes", commands.SetGrace(120)),
        (LOBBY, "match of 3 games", commands.SetMatch(3)),
        (LOBBY, "match off", commands.SetMatch(None)),
        (LOBBY, "hints off", commands.AllowHints(False)),
        (LOBBY, "sit  out", commands.SitOut()),
        (replace(LOBBY, must_accept=True), "accept", commands.Rematch()),
        (TURN, "pause", commands.Pause()),
        (TURN, "always jump off", commands.AlwaysJumpIn(False)),
        (TURN, "gg", commands.Say("Good game!")),
        (ended(TURN), "y", commands.Rematch()),
        (ended(TURN), "q", "quit"),
        (mine("QC"), "q", commands.SubmitMove(Play(("QC",)), 0)),
    ],
)
def test_commands(snapshot, line, meant):
    assert read_line(snapshot, line) == meant


def test_under_random_rules_every_legal_move_can_be_typed():
    for snapshot, move in offered_moves():
        line = as_typed(move)
        assert in_any_order(read_line(snapshot, line).move) == in_any_order(move), line


@pytest.mark.parametrize("aloud", [False, True])
def test_every_hint_can_be_typed_back_word_for_word(aloud):
    for snapshot, move in offered_moves():
        narrator = Narrator.of(snapshot, aloud=aloud)
        hint = narrator.move(move)
        for line in {hint, to_ascii(hint)}:
            words = narrator.move(read_line(snapshot, line).move).replace(",", "").split()
            assert sorted(words) == sorted(hint.replace(",", "").split())


def test_any_line_is_understood_or_refused_with_a_reason():
    rng = random.Random(2)
    pieces = [*"17tsp²٣ ,/♥\x00", "all", "flip", "remove", "play", "pick up", "9" * 5000, " ", " "]
    pieces += ["set ", "=", "match ", "grace ", "jump", "look ", " as ", "a ", "two ", " hearts"]
    snapshots = [TURN, BLIND, NOMINATING, PREPARING, LOBBY, FACE_UP, THROWING, JUMPING, JOKER]
    outcomes = set()
    for _ in range(3000):
        try:
            meant = read_line(
                rng.choice(snapshots), "".join(rng.choices(pieces, k=rng.randrange(4)))
            )
            outcomes.add(type(meant))
        except IllegalMove as refusal:
            outcomes.add(str(refusal).isprintable() and len(str(refusal)) < 800)
    assert {True, commands.SubmitMove} <= outcomes
    assert False not in outcomes
