"""The `scores` command."""

from shithead_lan.cli import options as o
from shithead_lan.cli.output import print_json, warn


def scores(as_json: o.Json = False) -> None:
    """Who is the shithead, each player's results, who beats whom, and your group's season."""
    from shithead_lan.cli.score_report import standings
    from shithead_lan.store.scores import read_scores
    from shithead_lan.ui.common.wording.score_text import score_lines

    stored = read_scores(warn)
    if as_json:
        for standing in standings(stored):
            print_json(standing)
    else:
        print("\n".join(score_lines(stored)))
