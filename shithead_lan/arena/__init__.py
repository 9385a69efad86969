"""Games between bots with open cards: the real referee, but no network and no cryptography.

`deals` turns a seed into a deal, and `play` plays and scores one game. `runner` and `worker` play
the many of `shithead-lan arena`, and `stats` says what follows from them. `contest` is the round
robin. Both share out their games with `pool`. `conformance` is `bot check`, `ask` is `bot ask` and
`starters` is `bot new`. See docs/bots/measuring.md.
"""
