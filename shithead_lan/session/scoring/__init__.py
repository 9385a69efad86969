"""What a front end is told of the scores: the structs of `session.model.standings`.

All are pure functions. `standings` ranks the games that `table.scores` counts, `summary` describes
one game, and `highlights` picks its best moments.
"""
