"""What can be typed. Each part is short enough to be heard, and to leave the goal on the screen."""

from shithead_lan.game.rules.model import Rules
from shithead_lan.game.rules.rulebook import rulebook_for
from shithead_lan.ui.common.wording.status_text import REACTIONS

ANY_TIME = """\
At any time
  rules, scores, status  be told the rules, the standings, or who is awaited
  say TEXT, quit         chat, or leave the table
  help more              pausing, waiting, reactions and the table's settings""".splitlines()
BETWEEN_GAMES = """\
Between games
  again                  play another game
  add BOT, remove NAME   seat a bot by its name or command line, or empty a seat
  rules NAME             choose a preset, saved rules or a file
  set KEY=VALUE          change one rule, as in: set 7=reverse
  start                  start the game, if you are the host""".splitlines()
MORE = f"""\
When somebody needs time
  pause, go on           stop the game for everybody, or ask to go on
  wait                   hold the seat of somebody who is away for longer
  drop                   vote to drop somebody who keeps the table waiting
Between games
  sit out, sit           watch the next game, or take a free seat
  propose NAME           put other rules to the host; so does set KEY=VALUE
  keep rules NAME        save the table's rules on this computer
  new host               vote to move on from a host who does not start
For the host
  accept, decline        answer a proposal
  match 3, match off     play so many games for a champion
  turn limit 30          the seconds for a move, or off
  grace 90               the seconds for which a seat is held
  hints on, hints off    allow hints, or not
Reactions
  {", ".join(REACTIONS)}""".splitlines()


def moves_help(rules: Rules) -> list[str]:
    """Only the moves that these rules have."""
    rows = {
        "  7, 7 7, 7h, all 7      play cards; words work too: two sevens, queen of hearts": True,
        "  pick up, flip          take the pile, or turn over a face-down card": True,
        "  ok, keep, a k 10       face-up cards: the suggested, the dealt, or your own": (
            rules.table_cards
        ),
        "  chance                 flip the top of the stock": rules.chance,
        "  joker as 7             name the rank that a card counts as": (
            rulebook_for(rules).any_rank
        ),
        "  throw, keep            lay a match that you have just drawn, or not": rules.throw_in,
        "  jump                   complete four of a kind out of turn": rules.jump_in,
        "  always jump            jump in and throw in without being asked; or off": (
            rules.jump_in or rules.throw_in
        ),
        "  hand, pile, table      be told your cards, the pile, or everything": True,
        "  look NAME, hint        be told somebody's cards, or a good move": True,
    }
    return ["In a game", *(row for row, applies in rows.items() if applies)]
