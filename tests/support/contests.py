"""`contest`, run in the test's own process."""

import json

import pytest


@pytest.fixture
def contest(run, tmp_path):
    """Gives the results with what was `said` on stderr, or just that if the command is to fail."""

    def contest(*arguments, out="out", status=0, sandbox=False):
        options = ["--out", tmp_path / out, "--jobs", 1, "--json"]
        if not sandbox:
            options.append("--no-sandbox")
        ran = run("contest", *options, *arguments)
        assert ran.status == status, ran.err
        contest.said = ran.err
        if status:
            return ran.err
        results = json.loads(ran.out.splitlines()[-1])
        for bot in results["bots"]:
            del bot["mean_ms"]
        return results

    return contest


def by_name(results):
    return {bot["name"]: bot for bot in results["bots"]}


def games_in(folder):
    """The lines of the games in a contest's journal."""
    lines = map(json.loads, (folder / "contest.jsonl").read_text("utf-8").splitlines())
    return [line for line in lines if line["type"] in ("game", "played")]
