"""`shithead-lan contest`: a round robin of bots that nobody trusts, which no entry can stop.

The journal in `store.contests` is its only state. `entries` takes in what was handed in, and
`setup` matches that and the options with the journal. `schedule` says what is left to play,
`worker` plays it, and `runner` joins them up. `results` and `ratings` work out the standings, which
`report` shows in a terminal, `page` in HTML and `hand_back` to each entrant.
See docs/bots/measuring.md.
"""
