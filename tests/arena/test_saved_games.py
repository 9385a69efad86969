import pytest

from shithead_lan.arena.ask import ask_again
from shithead_lan.arena.runner import run_arena
from shithead_lan.arena.worker import ArenaConfig
from shithead_lan.errors import Failure
from shithead_lan.game.moves import HighOrLow
from shithead_lan.game.stepper import JumpIn
from shithead_lan.store.arena_games import is_open_game, read_open_game
from shithead_lan.store.rules_files import preset
from tests.players.helpers import AMPLE, CLASSIC, ROOT, unruly
from tests.support.open_games import load_saved_game

SAMPLE = ROOT / "tests" / "samples" / "open-game-v1.jsonl"
SAMPLE_2 = SAMPLE.with_name("open-game-v2.jsonl")


def replay_in(path):
    return read_open_game(path, path.read_bytes().splitlines())


def save(folder, *bots):
    config = ArenaConfig(bots, CLASSIC.rules, games=9, seed=1, seconds=AMPLE, save_lost=folder)
    return run_arena(config, 1, [].append, [].append)


@pytest.mark.parametrize("bot", ["random", unruly("illegal")])
def test_exactly_the_first_bots_lost_games_are_saved_and_replay(bot, tmp_path):
    standings = save(tmp_path, bot, "greedy", "greedy")
    replays = [replay_in(path) for path in tmp_path.iterdir()]
    assert len(replays) == standings.saved == standings.bots[0].last > 0
    for replay in replays:
        end = replay.frames[-1].position
        losers = end.in_from(0) if end.ending == "stalemate" else end.ranking[-1:]
        assert replay.players.index(standings.bots[0].name) in losers


def test_saving_never_overwrites_another_game(tmp_path):
    saved = save(tmp_path, "random", "greedy").saved
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    save(tmp_path, "random", "greedy")
    assert len(list(tmp_path.iterdir())) == saved
    saved += save(tmp_path, "random", "random").saved
    assert len(list(tmp_path.iterdir())) == saved
    assert all(path.read_bytes() == data for path, data in before.items())


def test_version_one_still_reads():
    replay = replay_in(SAMPLE)
    assert replay.players == ("greedy", "random")
    assert (replay.frames[0].position.phase, replay.frames[0].events) == ("prepare", ())
    assert replay.frames[-1].position.ranking == [0, 1]


def test_a_first_line_tells_what_a_file_is():
    assert is_open_game(SAMPLE.read_bytes().splitlines()[0])
    others = [b"", b"[]", b"\xff", b'{"type":"record"}', b'{"a":' + b"[" * 100_000]
    assert not any(map(is_open_game, others))


@pytest.mark.parametrize(
    ("damage", "words"),
    [
        (lambda text: text.replace('"version":1', '"version":4'), "line 1 .*version 4"),
        (lambda text: text.replace('"2C"', '"3C"', 1), "line 1 .*deck"),
        (lambda text: text.replace('"random"', '"\\u001b[2J"'), "line 1 .*name"),
        (lambda text: text.replace('"opening":"2"', '"opening":"Z"'), "line 1 "),
        (lambda text: text.replace('"dealer":', '"dealer":1'), "line 1 "),
        (lambda text: text.replace("\n", '\n{"do":"chance"}\n', 1), "line 2 "),
        (lambda text: text.replace("\n", '\n{"do":"leave","seat":5}\n', 1), "line 2 "),
        (lambda text: "\n".join(text.splitlines()[:5]), "line 6 .*ends before"),
        (lambda text: text + (" " * 2**20 + "\n") * 4, "too long"),
    ],
)
def test_a_damaged_file_is_refused_with_its_line(damage, words, tmp_path):
    path = tmp_path / "game.jsonl"
    path.write_text(damage(SAMPLE.read_text("utf-8")), "utf-8")
    with pytest.raises(Failure, match=words):
        replay_in(path)


def test_version_two_still_reads():
    replay = replay_in(SAMPLE_2)
    events = {type(event).__name__ for frame in replay.frames for event in frame.events}
    assert {"JumpedIn", "ThrewIn", "Turned"} <= events
    assert replay.frames[-1].position.ranking == [2, 0, 1]
    assert replay.earlier_moves


def test_version_three_still_reads():
    game = load_saved_game(SAMPLE.with_name("open-game-v3.jsonl"))
    assert {type(move) for move in game.moves} >= {HighOrLow, JumpIn}
    assert game.frames[-1].position.ranking == [2, 1, 0]


def test_a_game_of_version_two_has_only_the_earlier_moves():
    text = SAMPLE.with_name("open-game-v3.jsonl").read_bytes()
    with pytest.raises(Failure, match="Cannot replay line"):
        read_open_game(ROOT, text.replace(b'"version":3', b'"version":2').splitlines())


def test_a_seed_gives_the_deals_that_it_always_has(tmp_path):
    config = ArenaConfig(("greedy",) * 3, preset("classic"), 1, 1, AMPLE, save_all=tmp_path)
    run_arena(config, 1, pytest.fail, [].append)
    header = load_saved_game(next(tmp_path.iterdir())).header
    assert (header.version, header.deck[:5], header.dealer) == (
        3,
        ("7H", "10D", "10S", "8S", "KH"),
        1,
    )


def test_a_bot_that_is_asked_again_makes_the_same_moves(tmp_path):
    bots = ("random", "greedy", "greedy")
    config = ArenaConfig(bots, preset("riot"), 1, 1, AMPLE, save_all=tmp_path)
    run_arena(config, 1, pytest.fail, [].append)
    game = load_saved_game(next(tmp_path.iterdir()))
    seat = game.header.players.index("random")
    numbers = [n for n in range(1, len(game.moves) + 1) if game.mover(n) == seat]
    for number in numbers[::10]:
        asked = ask_again("random", game, number, AMPLE, None, pytest.fail)
        assert (asked.seat, asked.move) == (seat, asked.saved)


def test_a_program_is_asked_about_a_jump_only_if_it_takes_them():
    game = load_saved_game(SAMPLE_2)
    number = next(n for n, move in enumerate(game.moves, 1) if isinstance(move, JumpIn))
    asked = ask_again(unruly("barges_in"), game, number, AMPLE, None, pytest.fail)
    assert (asked.number, asked.fault.fault) == (number, "illegal_move")
    with pytest.raises(Failure, match="takes none"):
        ask_again(unruly("plays"), game, number, AMPLE, None, pytest.fail)
    with pytest.raises(Failure, match=f"moves 1 to {len(game.moves)}"):
        ask_again("greedy", game, 0, AMPLE, None, pytest.fail)
