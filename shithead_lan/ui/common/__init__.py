"""What every front end shares: the words, the reading of moves, and the handle on a session.

Snapshots and their events go in, and sentences or checked moves come out. Nothing here keeps
state, but for `session_handle` (the latest snapshot), `tips` and `stdio` (the streams).

    wording                    the game and the table in sentences
    actions, offered           everything that a player can do, and when
    situation                  yes-or-no questions about a snapshot
    prompts                    what the table is waiting for, and the answers on offer
    tips, next_level           what a new player is told, and when to try a harder bot
    move_parser, move_choice   from typed words or chosen cards to a legal move
    glyphs, terminal, stdio    from text to the terminal
"""
