"""Gives the built-in bots names and the occasional remark.

A remark follows from the game's id and its public events, so every peer shows the same one and no
message is sent.
"""

import hashlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Literal, TypeAlias

from shithead_lan.game import events as ev

_Occasion: TypeAlias = Literal["burned", "picked_up", "lucky", "unlucky", "out", "gloats"]

_NAMES = {
    "random": ("Dizzy", "Pip", "Wobble", "Bingo", "Noodle", "Fizz", "Doodle", "Tumble"),
    "greedy": ("Gus", "Mabel", "Otto", "Dot", "Rufus", "Nell", "Alf", "Peg"),
    "steady": ("Walt", "Edna", "Bert", "Hazel", "Stan", "Olive", "Ned", "Flo"),
    "expert": ("Vera", "Silas", "Ida", "Hugo", "Cleo", "Felix", "Greta", "Ivo"),
    "master": ("Duchess", "Baron", "Countess", "Marquis", "Empress", "Duke", "Regent", "Earl"),
}
_REMARKS: dict[str, dict[_Occasion, tuple[str, ...]]] = {
    "random": {
        "burned": ("Was that me?", "Ooh, where did they all go?"),
        "picked_up": ("More cards! Is that good?", "I am collecting the set."),
        "lucky": ("I meant that. I think.", "Same as my other moves, really."),
        "unlucky": ("It looked nice from the back.", "Oops."),
        "out": ("Is it over? Did I do well?", "I seem to have run out of cards."),
        "gloats": ("You have so many now!", "Can you hold all those?"),
    },
    "greedy": {
        "burned": ("Up in smoke.", "That pile was getting untidy."),
        "picked_up": ("I wanted those anyway.", "Who dealt this?"),
        "lucky": ("Never in doubt.", "I had a feeling about that one."),
        "unlucky": ("Of all the cards.", "So close I could taste it."),
        "out": ("Done. Anybody want tea?", "And that is me out."),
        "gloats": ("Enjoy those.", "Need a bigger hand?"),
    },
    "steady": {
        "burned": ("That is better.", "Tidy does it."),
        "picked_up": ("I forgot about those.", "Slow and steady."),
        "lucky": ("Well, I never.", "That will do nicely."),
        "unlucky": ("Mustn't grumble.", "It was worth a try."),
        "out": ("Got there in the end.", "Time for a biscuit."),
        "gloats": ("I shall try to remember those.", "Chin up."),
    },
    "expert": {
        "burned": ("I was saving that.", "Right on time."),
        "picked_up": ("A small change of plan.", "I can work with these."),
        "lucky": ("The odds were fair.", "I will take that."),
        "unlucky": ("The odds were against it.", "No counting helps with those."),
        "out": ("As calculated.", "Well played, all."),
        "gloats": ("I saw every one of those go in.", "Now I know your hand."),
    },
    "master": {
        "burned": ("A clean table, a clear mind.", "Those had served their purpose."),
        "picked_up": ("Patience.", "It is a long game."),
        "lucky": ("Fortune is polite today.", "Naturally."),
        "unlucky": ("Even I cannot see through cardboard.", "How tiresome."),
        "out": ("Do carry on without me.", "A pleasure."),
        "gloats": ("My condolences.", "It happens to everybody. Some more than others."),
    },
}
_BIG_PILE = 8
_ONE_OCCASION_IN = 4


def bot_name(bot: str, taken: Iterable[str]) -> str:
    """A name for a built-in bot that nobody at the table has. Any other bot keeps its own."""
    used = {name.casefold() for name in taken}
    return next((name for name in _NAMES.get(bot, ()) if name.casefold() not in used), bot)


def remark(
    game: str, move: int, events: Sequence[ev.Event], bots: Mapping[int, str]
) -> tuple[int, str] | None:
    """The seat of a bot that has something to say about these events, and what it says.

    Args:
        game: The game's id.
        move: Any number that is the same at every peer and differs from move to move.
        bots: The `bot` of each seat that a bot plays and that is still in, or just went out.
    """
    talkers = {seat: bot for seat, bot in bots.items() if bot in _REMARKS}
    chance, speaker, wording, *_ = hashlib.sha256(f"{game} {move}".encode()).digest()
    occasions = list(_occasions(events, talkers))
    if not occasions or chance % _ONE_OCCASION_IN:
        return None
    seat, occasion = occasions[speaker % len(occasions)]
    sayings = _REMARKS[talkers[seat]][occasion]
    return seat, sayings[wording % len(sayings)]


def _occasions(
    events: Sequence[ev.Event], bots: Mapping[int, str]
) -> Iterator[tuple[int, _Occasion]]:
    for event in events:
        match event:
            case ev.Burned(seat, cards) if seat in bots and len(cards) >= _BIG_PILE:
                yield seat, "burned"
            case ev.PickedUp(seat, cards) if len(cards) >= _BIG_PILE:
                yield from ((bot, "picked_up" if bot == seat else "gloats") for bot in bots)
            case ev.Flipped(seat, _, "face_down", fits) if seat in bots:
                yield seat, "lucky" if fits else "unlucky"
            case ev.Out(seat) if seat in bots:
                yield seat, "out"
