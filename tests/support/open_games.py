"""Whole seeded games on the open engine, as replays."""

import random

from shithead_lan.game.referee import Referee
from shithead_lan.game.replay import Frame, Replay
from shithead_lan.game.rules.decks import deck_for
from shithead_lan.store.arena_games import read_saved_game
from shithead_lan.store.rules_files import preset


def played_out(seed, rules="classic", names=("Ann", "Bo", "Cy")):
    """Everybody plays their lowest card, and now and then any legal move."""
    rng = random.Random(seed)
    referee = Referee(preset(rules).for_game(1))
    deck = deck_for(referee.rules, len(names))
    rng.shuffle(deck)
    position = referee.deal(deck, len(names), 0)
    frames = [Frame(position.copy(), ())]
    while position.phase != "over":
        legal = referee.legal(position)
        events = referee.apply(position, rng.choice(legal) if rng.random() < 0.2 else legal[0])
        frames.append(Frame(position.copy(), tuple(events)))
    return Replay(referee.rules, names, tuple(frames))


def load_saved_game(path):
    return read_saved_game(path, path.read_bytes().splitlines())
