import json
import re
import subprocess
import sys
from pathlib import Path

from shithead_lan.limits import LINE_BYTES

COMMAND = [sys.executable, "-c", "from shithead_lan.cli.main import main; main()", "step"]
GOOD = b'{"position":{"seats":[{"hand":["4C"]},{"hand":["5C"]}]}}'


def test_the_documented_conversation_line_by_line():
    page = (Path(__file__).parents[2] / "protocol" / "step.md").read_text("utf-8")
    pairs = re.findall(r"^→ (.*)\n← (.*)$", page, re.MULTILINE)
    assert pairs
    with subprocess.Popen(COMMAND, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        for request, answer in pairs:
            process.stdin.write(request.encode() + b"\n")
            process.stdin.flush()
            assert json.loads(process.stdout.readline()) == json.loads(answer)
    assert process.returncode == 0


def test_each_line_gets_one_answer_whatever_it_holds():
    bad = [b"", b"\xff\x00", b"[" * 100_000, b" " * 3 * LINE_BYTES + GOOD, GOOD.ljust(LINE_BYTES)]
    good = [b"\xef\xbb\xbf" + GOOD + b"\r", GOOD.ljust(LINE_BYTES - 1), GOOD]
    done = subprocess.run(COMMAND, input=b"\n".join(bad + good), capture_output=True)
    codes = [json.loads(line).get("error", {}).get("code") for line in done.stdout.splitlines()]
    assert codes == ["bad_request"] * len(bad) + [None] * len(good)
    assert (done.returncode, done.stderr) == (0, b"")
