"""Reading a move as people type it: `7 7`, `7h`, `two sevens`, `queen of hearts`, `pick up`."""

import re
from collections.abc import Collection, Sequence
from itertools import pairwise

from shithead_lan.game.cards import RANK_OF, SUIT_WORDS, Card, Rank, read_card
from shithead_lan.game.moves import (
    Blind,
    Chance,
    HighOrLow,
    IllegalMove,
    Jump,
    Move,
    Nominate,
    PickUp,
    Play,
    Prepare,
)
from shithead_lan.game.rules.describe import rank_name
from shithead_lan.game.rules.rulebook import rulebook_for
from shithead_lan.game.rules.spelling import find_rank_or_card
from shithead_lan.game.view import View
from shithead_lan.session.model.snapshot import Snapshot
from shithead_lan.text import quoted
from shithead_lan.ui.common.glyphs import COUNT_WORDS, rank_plural
from shithead_lan.ui.common.move_choice import (
    cards_in_use,
    check_choice,
    face_up_in_reach,
    fitting_now,
    most_cards,
    my_view,
)

_PICK_UP = re.compile(r"(?:pick[ _-]?up|pick|take|p)\b(?: (?:the )?pile)?(?: with)?(.*)")
_FLIP = re.compile(r"(?:flip|blind|f)(?: one| a)?(?: face[ -]?down)?(?: card)? ?([0-9]{0,2})")
_CHANCE = re.compile(r"c|(?:take a )?chance(?: on the stock)?")
_PUT = re.compile(r"^(?:prepare|put) | face[ -]?up$")
_RUN = re.compile(r"(10|[2-9tjqka])\1+")
_JUMP = re.compile(r"(?:jump|snap)(?: in)?(?: with)?( .*)?")
_THROW = re.compile(r"(?:throw(?: it| them)?(?: in)?|y|yes|ok)( .*)?")
_DECLINE = re.compile(r"n|no|pass|keep(?: it| them)?|throw nothing(?: in)?")
_CALL = re.compile(r"(?:call |go )?(?:(h|hi|high|higher|up)|l|lo|low|lower|down)")
_NAMED_RANK = re.compile(r"(.+) as (?:an? )?(\w+)")
_SUITED = re.compile(rf"\b(\w+) (?:of )?({'|'.join(w[:-1] for w in SUIT_WORDS.values())})s?\b")
_JOKER = re.compile(r"\b(red|black) joker\b")
_FILLERS = ("the", "and", "an", "my", "of")
_COUNTS = {"pair": 2} | {
    spelling: count for count, word in COUNT_WORDS.items() for spelling in (word, str(count))
}


def read_rank(word: str) -> Rank | None:
    found = find_rank_or_card(word, aces_low=True)
    return None if found in RANK_OF else found


def names_no_move(line: str) -> bool:
    """Whether the line is mostly other words than cards, and so may have been meant as chat."""
    text = line.lower().strip()
    words = _card_words(" ".join(re.findall(r"\w+", text)))
    cards = [word for word in words if word.isdigit() or find_rank_or_card(word, aces_low=True)]
    is_answer = any(form.fullmatch(text) for form in (_THROW, _DECLINE, _CALL))
    return not (_is_a_move_in_words(text) or is_answer) and 2 * len(cards) < len(words)


def is_jump(line: str) -> bool:
    """Whether the line asks to jump in, which cannot wait for a turn."""
    return bool(_JUMP.fullmatch(_tidied(line)))


def _tidied(line: str) -> str:
    return " ".join(line.lower().replace(",", " ").split())


def _is_a_move_in_words(text: str) -> bool:
    return any(form.fullmatch(text) for form in (_PICK_UP, _FLIP, _CHANCE, _JUMP))


def read_move(snapshot: Snapshot, line: str) -> Move:
    """The legal move that the line means. Raises IllegalMove with the reason if there is none."""
    move = _read(snapshot, line, _tidied(line))
    check_choice(snapshot, move)
    return move


def _read(snapshot: Snapshot, line: str, text: str) -> Move:
    jump = _JUMP.fullmatch(text)
    # Only the word lays cards out of turn: a card typed a moment early must not become a jump.
    if jump and not snapshot.legal:
        return _read_jump(snapshot, jump[1], snapshot.jumps)
    if snapshot.race_for and snapshot.jumps:
        laid = _read_play(snapshot, text.removeprefix("lay "), most_cards(snapshot.jumps).cards)
        return Jump(laid.cards)
    view = my_view(snapshot)
    if view.phase == "prepare":
        return _read_prepare(snapshot, view, text)
    if view.phase == "nominate":
        return Nominate(_read_seat(snapshot, view, " ".join(line.lower().split())))
    if view.phase == "throw_in":
        return _read_throw(snapshot, text)
    if view.phase == "high_or_low":
        return _read_call(text)
    if jump:
        raise IllegalMove("it is your own turn, so play as usual")
    return _read_turn(snapshot, view, text)


def _read_jump(snapshot: Snapshot, cards: str | None, offered: Sequence[Move]) -> Jump:
    """With no cards named, as many as can be laid."""
    most = most_cards(offered)
    return Jump(_read_cards(snapshot, cards, first=most.cards)) if cards and most.cards else most


def _read_throw(snapshot: Snapshot, text: str) -> Jump:
    if _DECLINE.fullmatch(text):
        return Jump()
    throw = _THROW.fullmatch(text) or _JUMP.fullmatch(text)
    if throw:
        return _read_jump(snapshot, throw[1], snapshot.legal)
    if _is_a_move_in_words(text):
        raise IllegalMove('first type "throw" to lay what you drew, or "keep"')
    return _read_jump(snapshot, text.removeprefix("play "), snapshot.legal)


def _read_call(text: str) -> HighOrLow:
    call = _CALL.fullmatch(text)
    if not call:
        raise IllegalMove('first type "higher" or "lower"')
    return HighOrLow("higher" if call[1] else "lower")


def _read_prepare(snapshot: Snapshot, view: View, text: str) -> Move:
    assert view.seat is not None
    if text in ("ok", "y", "yes"):
        assert snapshot.suggested_prepare
        return snapshot.suggested_prepare
    if text in ("keep", "n", "no"):
        return Prepare(view.seats[view.seat].face_up)
    if _is_a_move_in_words(text) or text.startswith(("all ", "play ")):
        raise IllegalMove('choose your face-up cards first, or type "ok"')
    text = _PUT.sub("", text)
    wanted = snapshot.rules.table_cards
    # "a k 10" is three cards, and so is "a 4, a king and an ace".
    articles = len(_card_words(text)) > wanted and (wanted == 1 or " and " in text)
    return Prepare(_read_cards(snapshot, text, articles=articles))


def _read_seat(snapshot: Snapshot, view: View, text: str) -> int:
    text = text.removeprefix("nominate ")
    if text in ("me", "myself", "yourself") and view.seat is not None:
        return view.seat
    return read_seat([seat.name for seat in snapshot.seats], text)


def read_seat(names: Sequence[str], text: str) -> int:
    """The seat meant by its number counted from 1, a name, or the start of one."""
    folded = [name.casefold() for name in names]
    word = text.casefold()
    numbers = [str(seat + 1) for seat in range(len(names))]
    for spellings in (numbers, folded):
        if word in spellings:
            return spellings.index(word)
    starting = [seat for seat, name in enumerate(folded) if name.startswith(word)]
    if len(starting) != 1:
        raise IllegalMove(f"{quoted(text)} names no one seat; type a name or a seat's number")
    return starting[0]


def _read_turn(snapshot: Snapshot, view: View, text: str) -> Move:
    if _CHANCE.fullmatch(text):
        return Chance()
    pick_up = _PICK_UP.fullmatch(text)
    if pick_up:
        return PickUp(_read_cards(snapshot, pick_up[1]))
    is_blind = not cards_in_use(snapshot)
    flip = _FLIP.fullmatch(f"flip {text}" if is_blind and text.isdigit() else text)
    if flip:
        return Blind(int(flip[1] or 1) - 1)
    if is_blind:
        return Play(())
    return _read_play(snapshot, text, fitting_now(snapshot, view))


def _read_play(snapshot: Snapshot, text: str, fitting: Collection[Card]) -> Play:
    text, rank = _without_named_rank(snapshot, re.sub(r"^(?:play|lay) ", "", text))
    words = _card_words(text)
    every = next((word for word in words if word in ("all", "both")), None)
    if every:
        if len(words) != 2:
            raise IllegalMove(f'"{every}" takes one rank, as in "{every} 7"')
        words.remove(every)
        wanted = read_rank(words[0]) or RANK_OF[_named_card(words[0])]
        held = [card for card in _within_reach(snapshot) if RANK_OF[card] == wanted]
        text = " ".join([wanted.lower()] * max(1, len(held)))
    cards = _read_cards(snapshot, text, first=fitting)
    return Play(cards, rank=rank or _implied_rank(snapshot, cards))


def _without_named_rank(snapshot: Snapshot, text: str) -> tuple[str, Rank | None]:
    """`joker as 7`. Anywhere else, `as` is the ace of spades."""
    named = _NAMED_RANK.fullmatch(text)
    if named and rulebook_for(snapshot.rules).any_rank and read_rank(named[2]):
        return named[1], read_rank(named[2])
    return text, None


def _implied_rank(snapshot: Snapshot, cards: tuple[Card, ...]) -> Rank | None:
    """In `8 8 joker`, the joker can only be meant as an 8."""
    any_rank = rulebook_for(snapshot.rules).any_rank
    natural = {RANK_OF[card] for card in cards if card not in any_rank}
    is_mixed = len({RANK_OF[card] for card in cards}) > 1
    return natural.pop() if is_mixed and len(natural) == 1 else None


def _within_reach(snapshot: Snapshot) -> tuple[Card, ...]:
    return cards_in_use(snapshot) + face_up_in_reach(snapshot)


def _read_cards(
    snapshot: Snapshot, text: str, first: Collection[Card] = (), articles: bool = True
) -> tuple[Card, ...]:
    """Cards named in full, then for each bare rank a card of mine.

    That is one of `first` if it can be, and then one with no power of its own.
    """
    words = _card_words(text, articles)
    rules = snapshot.rules
    named = [_named_card(word) for word in words if not read_rank(word)]
    spare = [*cards_in_use(snapshot)]
    spare.sort(key=lambda card: (card not in first, card in rules.powers))
    spare += sorted(face_up_in_reach(snapshot), key=rules.powers.__contains__)
    for card in named:
        if card in spare:
            spare.remove(card)
    for rank in filter(None, map(read_rank, words)):
        found = next((card for card in spare if RANK_OF[card] == rank), None)
        if found is None:
            held = sum(RANK_OF[card] == rank for card in _within_reach(snapshot))
            only = f"only {held} of the {rank_plural(rules, rank)}"
            amount = only if held else f"no {rank_name(rules, rank)}"
            raise IllegalMove(f"you have {amount} to choose from")
        spare.remove(found)
        named.append(found)
    return tuple(named)


def _card_words(text: str, articles: bool = False) -> list[str]:
    """One word for each card. With `articles`, an `a` before another rank is not an ace."""
    text = _JOKER.sub(lambda joker: f"x{joker[1][0]}", _SUITED.sub(_card_code, text))
    typed = [word for word in text.split() if word not in _FILLERS]
    words: list[str] = []
    for before, word in pairwise(["", *typed]):
        rank = read_rank(word) or RANK_OF.get(read_card(word) or "")
        if before in _COUNTS and word.endswith("s") and read_rank(word):
            words[-1:] = [word] * _COUNTS[before]
        elif articles and before == "a" and (rank != "A" or word == "one"):
            words[-1:] = _split_run(word)
        else:
            words += _split_run(word)
    return words


def _card_code(suited: re.Match[str]) -> str:
    rank = read_rank(suited[1])
    return f"{rank}{suited[2][0]}".lower() if rank else suited[0]


def _split_run(word: str) -> list[str]:
    run = _RUN.fullmatch(word)
    return [run[1]] * (len(word) // len(run[1])) if run else [word]


def _named_card(word: str) -> Card:
    card = read_card(word) or read_card(re.sub("^1", "A", word))
    if card is None:
        raise IllegalMove(f'{quoted(word)} is not a card or a command; type "help" for both')
    return card
