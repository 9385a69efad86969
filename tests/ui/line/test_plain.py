"""What the plain mode says, and what it leaves unsaid."""

import pytest
from msgspec.structs import replace

from shithead_lan.game.events import PickedUp
from shithead_lan.game.moves import Jump, Play
from shithead_lan.game.rules.parser import with_settings
from shithead_lan.session.model.snapshot import (
    DropVote,
    Finished,
    Happened,
    Hint,
    Hold,
    HostVote,
    Proposal,
    RulesChanged,
    Threw,
    Waiting,
)
from shithead_lan.session.model.standings import (
    GameSummary,
    HeadToHead,
    MatchScore,
    PlayerStanding,
    Standings,
)
from shithead_lan.store.rules_files import preset
from shithead_lan.ui.common.prompts import alerts_and_waits
from shithead_lan.ui.common.terminal import DisplayOptions
from shithead_lan.ui.line.command_parser import needs_no_decision, read_line
from shithead_lan.ui.line.plain import PlainFrontend
from tests.support.lines import Written, in_json, in_lines
from tests.support.sample_snapshots import (
    LOBBY,
    OTHER,
    PREPARING,
    SHUFFLING,
    TURN,
    WAITING,
    ended,
    mine,
    moved,
)
from tests.support.snapshots import seat, snapshot_at

QUIET = replace(WAITING, news=())
GUEST = replace(LOBBY, hosting=False)
CHANGED = with_settings(LOBBY.next_rules, ["7=reverse", "chance=yes"])
PAUSE = Hold("pause", "Bo", False, 400, 0, 2, False)
AWAY = Waiting("away", ("Bo", "Cy"), 100, 190)
JUMP = replace(
    mine("5H 5S", rules="riot", pile="5C 5D", position={"turn": 1}), jumps=(Jump(("5H", "5S")),)
)
PLAYERS = (
    PlayerStanding(
        "Ann", "id0", points=4, games=2, first=2, streak=2, versus=(HeadToHead("Bo", "id1", 2, 0),)
    ),
    PlayerStanding("Bo", "id1", False, 1, 1, 2, 0, 1),
)
MATCH = Standings(PLAYERS, 2, 0, MatchScore(2, 2, players=PLAYERS, champions=("id0",)))

ALERTS = {
    "Waiting for Bo and Cy to come back: 90 s left.": replace(QUIET, waiting=AWAY),
    'Type "wait" to wait longer.': replace(QUIET, waiting=AWAY, can_wait_longer=True),
    "You are offline.": replace(QUIET, connection="offline", waiting=AWAY),
    "It may be your connection or theirs.": replace(QUIET, connection="unsure"),
    'Bo paused the game: 300 s left. Type "go on" to vote to end the pause.': replace(
        QUIET, hold=PAUSE
    ),
    "can vote to go on without you (1 of 2 votes)": replace(
        TURN, vote_against_me=DropVote(0, 1, 2, False)
    ),
    'Type "drop" to vote to go on without Bo.': replace(QUIET, drop_vote=DropVote(1, 0, 2, False)),
    'Type "jump" to jump in with two fives.': JUMP,
    'Type "ready" to accept and be dealt in.': replace(GUEST, must_accept=True),
    '  7: reverses (was no power)\n  Take a chance on the stock: yes (was no)\nType "accept"': (
        replace(LOBBY, proposal=Proposal("Bo", CHANGED, False))
    ),
    'about to start: 20 s left. Type "ready"': replace(
        GUEST, waiting=Waiting("ready", (), 100, 120, True)
    ),
    'Bo to be ready: 15 s left. Type "start" to start without them.': replace(
        LOBBY, waiting=Waiting("ready", ("Bo",), 100, 115)
    ),
    "Waiting for Bo to deal.": replace(QUIET, waiting=Waiting("deal", ("Bo",), 100)),
    'Type "host" to host the table yourself.': replace(GUEST, can_host_alone=True),
    'Type "let in" to let them in or "turn away"': replace(LOBBY, newcomer="Eve"),
    "Waiting for Bo to finish a game": replace(GUEST, waiting=Waiting("merge", ("Bo",), 100)),
    'Type "rock", "paper" or "scissors".': replace(SHUFFLING, must_throw=True, move_by=105),
    'so be first. Type "jump" to lay two fives.': replace(JUMP, race_for="5"),
    'Type "new host"': replace(GUEST, host_vote=HostVote("Bo", 1, 2, False)),
    'Type "sit" to take a seat.': replace(GUEST, can_take_seat=True),
}


@pytest.fixture(autouse=True)
def _clock(monkeypatch):
    monkeypatch.setattr("time.monotonic", lambda: 100)


@pytest.mark.parametrize(("words", "snapshot"), ALERTS.items())
def test_an_alert_is_said_once_and_again_when_asked_for(words, snapshot):
    assert in_lines(snapshot, replace(snapshot, news=())).count(words) == 1
    assert words in in_lines(snapshot, typed="status")


@pytest.mark.parametrize("snapshot", ALERTS.values())
def test_every_answer_on_offer_can_be_typed_and_a_pipe_need_not_wait_for_it(snapshot):
    offers = [offer for alert in alerts_and_waits(snapshot) for offer in alert.offers]
    assert [read_line(snapshot, offer.word) for offer in offers] == [o.command for o in offers]
    assert all(needs_no_decision(offer.word, snapshot) for offer in offers)


def test_a_longer_wait_is_told_and_so_is_the_end_of_trouble():
    away = replace(QUIET, waiting=AWAY)
    longer = replace(away, waiting=replace(AWAY, until=280))
    assert "180 s left" in in_lines(away, longer, last_only=True)
    offline = replace(QUIET, connection="offline")
    stale = replace(offline, waiting=AWAY, drop_vote=DropVote(1, 0, 2, False))
    assert "waiting" not in in_lines(stale).lower()
    assert in_lines(offline, QUIET, last_only=True) == "You are connected again.\n"


def test_a_move_is_asked_for_after_a_pause_and_not_during_it():
    turn = replace(TURN, news=())
    paused = replace(turn, hold=PAUSE, legal=())
    assert in_lines(paused, typed="ok") == "The game is paused.\n"
    after = in_lines(turn, paused, turn, last_only=True)
    assert after.startswith("The pause is over.\n\nYour turn")


def test_the_table_is_read_out_once_and_then_only_what_changed():
    assert "Cy: 0 in hand; face up a jack; 2 face down" in in_lines(TURN)
    again = moved(replace(TURN, decision_id=9), 2)
    assert in_lines(TURN, QUIET, again, last_only=True) == (
        "Cy played a 5.\n\nYour turn: play lower than 9 (a 9 asks for lower). "
        "You can play a 4, two sevens or a 10 (magic, burns).\n"
    )
    picked = replace(QUIET, news=(Happened((PickedUp(0, ("4H",)),)),))
    hand = "Your hand is now a 4, two sevens, a 10 and a king."
    assert hand in in_lines(TURN, picked, again, last_only=True)


@pytest.mark.parametrize(
    ("before", "after", "words"),
    [
        (OTHER, ("", "10D QS", "3C"), "Bo is down to the face-up cards: a 10 and a queen.\n"),
        (("", "10D", "3C 3D"), ("", "", "3C 3D"), "Bo is down to 2 face-down cards.\n"),
        (("4C 4D",), ("4C",), "Bo is down to one card.\n"),
        (("", "10D QS", "3C"), ("", "QS", "3C"), ""),
        (("", "QS", "3C"), ("4C 5C", "QS", "3C"), ""),
    ],
)
def test_a_seat_that_nears_the_end_is_told(before, after, words):
    tables = [snapshot_at(seat("5C"), seat(*bo), position={"turn": 1}) for bo in (before, after)]
    assert in_lines(*tables, last_only=True) == words


@pytest.mark.parametrize(
    ("snapshot", "typed", "words"),
    [
        (TURN, "hand", "Your hand: 4 of hearts, 7 of diamonds, 7 of spades, 10 of clubs and king"),
        (TURN, "pile", "3 cards. From the top: 9 of spades, 8 of diamonds, 5 of clubs.\n"),
        (TURN, "look at bo", "Bo: 3 in hand; face up a 10, a queen and an ace; 3 face down\n"),
        (TURN, "king of hearts", "The king of hearts is not lower than the 9 of spades.\n"),
        (QUIET, "status", "Bo to play lower than 9"),
        (PREPARING, "table", 'Type "ok" to put a 2, a 10 and an ace face up'),
        (LOBBY, "hand", "No game is being played just now.\n"),
        (LOBBY, "scores", "No game has been finished"),
        (LOBBY, "set 9C=wild", "9C is one card"),
        (replace(TURN, standings=MATCH), "scores", "1st Ann: 4 points; played 2, won 2, lost 0"),
    ],
)
def test_answers(snapshot, typed, words):
    answer = in_lines(snapshot, typed=typed)
    assert words in answer
    assert '"say"' not in answer


def test_a_hint_gives_its_reason():
    hint = Hint(Play(("4H",)), "It keeps 10C for later.")
    said = in_lines(replace(TURN, news=(hint,)))
    assert "Hint: play a 4. It keeps the 10 of clubs for later.\n" in said
    assert in_json(replace(TURN, news=(hint,)))[0]["reason"] == hint.reason


def test_changed_rules_and_settings_are_told_as_differences():
    news = (RulesChanged(LOBBY.next_rules, CHANGED),)
    later = replace(LOBBY, next_rules=CHANGED, turn_seconds=30, hints=False, news=news)
    assert in_lines(LOBBY, later, last_only=True).splitlines() == [
        "The rules are now classic (changed). What changed:",
        "  7: reverses (was no power)",
        "  Take a chance on the stock: yes (was no)",
        "A turn may take 30 seconds.",
        "Hints are off.",
    ]
    changed, lobby = in_json(LOBBY, later, last_only=True)
    assert (changed["type"], changed["changes"][0]) == (
        "rules_changed",
        "7: reverses (was no power)",
    )
    assert (lobby["turn_seconds"], lobby["hints"]) == (30, False)


def test_passing_that_alternates_is_no_change_of_rules():
    chaos = preset("chaos")
    game = replace(QUIET, rules=chaos.for_game(2), next_rules=chaos)
    assert "rules" not in in_lines(replace(LOBBY, next_rules=chaos), game, last_only=True)


def finished(summary, standings=MATCH, **result):
    over = replace(ended(TURN, **result), summary=summary, standings=standings)
    return replace(over, news=(Finished(over.result, "x", summary),))


def test_the_end_of_a_match():
    over = finished(GameSummary(previous_it=1))
    said = in_lines(over)
    assert "The title passes from Bo to Cy." in said
    assert "won 2 in a row" in said
    assert "Head to head, you are 2-0 against Bo." in said
    assert "Champion! You win the match, with 4 points." in said
    assert said.endswith('Type "again" for a new match, or "quit".\n')
    standings, result = in_json(over)
    assert (result["type"], standings["match"]["champions"]) == ("result", ["id0"])


def test_a_game_that_does_not_count_uses_up_no_place_in_a_match():
    standings = replace(MATCH, match=MatchScore(3, 1, players=PLAYERS))
    void = finished(GameSummary(), standings, ranking=(), ending="void", it=None)
    assert "Game 2 of 3 is still to be played." in in_lines(void)
    assert "still to be played" not in in_lines(finished(GameSummary(), standings))


def test_a_match_that_cannot_go_on_and_a_season_are_told():
    match = MatchScore(3, 1, missing=("Bo", "Cy"))
    lobby = replace(LOBBY, standings=Standings(match=match, season=PLAYERS, evenings=2))
    assert "The match cannot go on without Bo and Cy." in in_lines(lobby)
    assert "Points this season, over 2 evenings: Ann 4, Bo 1." in in_lines(lobby)
    assert in_lines(lobby, typed="scores").startswith("The season, over 2 evenings:\n  1st Ann")


def test_a_loser_who_only_lost_the_connection():
    over = finished(GameSummary(disconnected=(2,), last_to_play=1), departed=(2,))
    assert "Cy only lost the connection. Of those who played it out, Bo came" in in_lines(over)
    assert in_json(over)[-1]["disconnected"] == [2]


def test_a_cheat_is_told_so_even_as_a_spectator_of_a_void_game():
    over = finished(GameSummary(), ranking=(), ending="void", it=0, cheated=(0,))
    said = in_lines(replace(over, view=replace(over.view, seat=None)))
    assert "You are the shithead! A cheat takes the title from any place. The game is void" in said


def test_an_unconfirmed_result_names_no_winner():
    over = finished(GameSummary(confirmed=False), Standings(), it=None)
    assert "unconfirmed" in in_lines(over)
    assert "magic fingers" not in in_lines(over)
    assert [line["confirmed"] for line in in_json(over)] == [False]


def test_a_bot_that_loses_leaves_the_last_of_the_people_to_be_named():
    over = finished(GameSummary())
    players = (*over.result.players[:2], replace(over.result.players[2], bot=True))
    with_a_bot = finished(GameSummary(), players=players)
    assert "Of the people, Bo came last." in in_lines(with_a_bot)
    assert "Of the people" not in in_lines(over)


def test_proofs_are_spoken_of_only_when_asked_for_or_wrong():
    clean = finished(GameSummary())
    assert "audit" not in in_lines(clean).lower()
    assert "Audit clean" in in_lines(clean, typed="proof")
    assert "Audit failed" in in_lines(finished(GameSummary(), audit="failed"))


def test_repeat_last_and_history_say_things_again():
    moves = [moved(QUIET, 2, "4D"), moved(QUIET, 0, "5D"), moved(QUIET, 1, "6D")]
    since_mine = "You played a 5.\nBo played a 6.\n"
    assert in_lines(*moves, typed="last") == since_mine
    assert in_lines(*moves, typed="history") == "Cy played a 4.\n" + since_mine
    output = Written()
    frontend = PlainFrontend(output, DisplayOptions())
    frontend.show(TURN)
    output.clear()
    for line in ("hand", "repeat", "repeat"):
        frontend.hear(TURN, line)
    assert output == [in_lines(TURN, typed="hand")] * 3


def test_moves_among_bots_alone_are_left_to_the_history():
    seats = tuple(replace(each, bot=None if each.mine else "greedy") for each in QUIET.seats)
    done = replace(QUIET, seats=seats, view=replace(QUIET.view, out=(0,)))
    said = in_lines(QUIET, done, moved(done, 1))
    assert "Only bots are left in" in said
    assert "Bo played" not in said
    assert "Bo played" in in_lines(QUIET, done, moved(done, 1), typed="history")


@pytest.mark.parametrize(("shape", "is_tie"), [("paper", False), ("rock", True)])
def test_throws_for_the_deal_are_told_and_so_is_a_tie(shape, is_tie):
    threw = replace(QUIET, news=(Threw(((0, "rock"), (1, shape))),))
    assert f"For the deal, you threw rock and Bo threw {shape}." in in_lines(threw)
    assert ("breaks the tie" in in_lines(threw)) == is_tie
    assert in_json(threw)[0]["throws"] == ["rock", shape, None]


def test_a_piped_question_does_not_wait_for_a_turn_that_is_not_coming():
    watching = replace(QUIET, view=replace(QUIET.view, seat=None, hand=()))
    assert needs_no_decision("table", watching)
    assert not needs_no_decision("table", QUIET)
    assert not needs_no_decision("scores", watching)


def test_a_private_code_is_told_beside_the_join_line():
    lines = in_lines(replace(LOBBY, code="plum-otter")).splitlines()
    at = lines.index(f"Others can join with: {LOBBY.join_command}")
    assert lines[at + 1].endswith("code: plum-otter")


def test_json_tells_each_change_of_status_and_no_other():
    away = replace(QUIET, waiting=AWAY, can_wait_longer=True)
    _, told, over = in_json(QUIET, away, away, QUIET, QUIET)
    assert [(a["seconds_left"], a["answers"]) for a in told["alerts"]] == [(90, ["wait"])]
    assert (over["type"], over["alerts"]) == ("status", [])


def test_json_offers_a_jump_once_and_takes_it_as_an_object():
    (offer,) = in_json(JUMP, JUMP)
    assert (offer["type"], offer["legal"]) == ("jump", [{"do": "jump", "cards": ["5H", "5S"]}])
    line = '{"do": "jump", "cards": ["5h", "5s"]}'
    assert needs_no_decision("jump", JUMP)
    assert in_json(JUMP, typed=line) == []
    assert "nothing to jump in" in in_json(replace(JUMP, jumps=()), typed=line)[0]["text"]


def test_a_jump_that_loses_the_race_is_too_late_and_one_never_tried_is_not():
    beaten = moved(replace(JUMP, jumps=()), by=1)
    output = Written()
    frontend = PlainFrontend(output, DisplayOptions())
    frontend.show(JUMP)
    frontend.hear(JUMP, "jump")
    frontend.show(beaten)
    frontend.show(beaten)
    assert "".join(output).count("Too late") == 1
    assert "Too late" not in in_lines(JUMP, beaten)
