"""Which games count at a table, and how every peer comes to hold them: protocol/results.md.

A `ScoredGame` is one game's result. The `ScoreBook` owns those that this peer holds, and
`ResultExchange` trades them with its neighbours. All else is a pure function of them: a `Season`
picks the games that count under a lobby, `matches` groups them, and a `Scoreboard` adds them up.
"""
