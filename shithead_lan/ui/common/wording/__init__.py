"""The sentences that every front end shows. Snapshots and events go in, and no state is kept.

narrator, demand_text   what happened in a game, and what the pile asks for
status_text             who is in a seat, what the lobby awaits, and the news
the others              the words for the subject that each is named after
"""
