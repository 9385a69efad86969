"""The peer protocol, with no I/O: protocol/lobby.md, results.md, peer.md and absence.md.

`table.Table` is the way in. Lines, the time and a player's choices go in, and `effects` come out.
It owns all that peers agree on: the `lobby` between games, and a `replica` of each game's `log`.
`scores` has the results that count, and `wire` the messages.
"""
