import signal

import pytest
import trio

from shithead_lan.session.model.commands import LeaveTable
from shithead_lan.ui.line.json_lines import run_json


@pytest.mark.parametrize(("seconds_apart", "says_goodbye"), [(0, True), (0.4, False)])
def test_a_second_ctrl_c_cuts_the_goodbye_short_but_a_launchers_echo_does_not(
    seconds_apart, says_goodbye
):
    goodbyes = []

    async def session(show, commands):
        signal.raise_signal(signal.SIGINT)
        leave = await commands.receive()
        await trio.sleep(seconds_apart)
        signal.raise_signal(signal.SIGINT)
        await trio.sleep(0.1 if says_goodbye else 60)
        goodbyes.append(leave)

    run_json(session, attended=False)
    assert goodbyes == ([LeaveTable()] if says_goodbye else [])
