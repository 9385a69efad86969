"""The built-in bots. Each gets its seat's views and events, and gives back legal moves.

`levels` names them. `baseline` has `random` and `greedy`. `trained` has `steady` and `expert`,
which play by a `network`, and `master`, which puts its best few moves through a `search`. The
network reads `features`, which are worked out from `card_traits`. The search guesses deals with a
`card_tracker` and plays them on with `decisions` and `greedy_rivals`. bots/trainer makes
weights.npz. docs/bots/built-in.md has the method.
"""
