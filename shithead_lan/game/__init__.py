"""The rules engine, as protocol/game.md describes it. It does no I/O and no cryptography.

`referee.Referee` is the way in. It changes a `Position` that its caller owns.

    cards, moves, events, position, view   what a game is made of, and what one seat sees of it
    rules, referee, dealer                 the house rules, playing by them, and who deals
    always_written                         keys that JSON has even at their defaults
    known_first                            which of two equal cards to give up
    stepper, position_parser               the referee for other programs (protocol/step.md)
    replay, review                         a finished game, and the coach's word on it, as data
"""
