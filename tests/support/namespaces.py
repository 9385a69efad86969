"""A private LAN of network namespaces, with no link to any real network.

The hosts `h1`, `h2`... have `eth0` at 10.9.0.1, 10.9.0.2... In the command, `ip netns exec h1 ...`
runs on a host and `ip link set h1 down` pulls its cable. Every process ends with the command.
"""

import functools
import os
import subprocess
import sys
from pathlib import Path

import pytest

_ROOT = Path(__file__).parents[2]
_UNSHARE = ["unshare", "-rn", "--mount", "--pid", "--mount-proc", "--kill-child"]


def address(host):
    return f"10.9.0.{host}"


def on(host):
    """What goes before a command to run it on that host."""
    return ["ip", "netns", "exec", f"h{host}"]


def _wiring(hosts):
    yield "mount -t tmpfs none /run"
    yield "ip link set lo up"
    yield "ip link add name lan up type bridge mcast_snooping 0"
    for host in range(1, hosts + 1):
        yield f"ip netns add h{host}"
        yield f"ip link add name h{host} master lan up type veth peer name eth0 netns h{host}"
        yield f"ip -n h{host} address add {address(host)}/24 dev eth0"
        yield from (f"ip -n h{host} link set {device} up" for device in ("lo", "eth0"))


def _run(hosts, command, timeout, env=None):
    script = " && ".join([*_wiring(hosts), 'exec "$@"'])
    env = dict(os.environ if env is None else env)
    env["PATH"] = os.pathsep.join([env.get("PATH", os.defpath), "/usr/sbin", "/sbin"])
    return subprocess.run(
        [*_UNSHARE, "sh", "-c", script, "sh", *map(str, command)],
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        timeout=timeout,
        env=env,
        cwd=_ROOT,
    )


@functools.cache
def _obstacle():
    if sys.platform != "linux":
        return "they exist only on Linux"
    try:
        trial = _run(1, ["true"], 60)
    except FileNotFoundError:
        return "unshare is not installed"
    return (trial.stderr.strip() or "unshare failed") if trial.returncode else None


def run_on_lan(hosts, command, *, timeout=120, env=None):
    """The finished command, run from the checkout beside this many hosts. May skip the test."""
    obstacle = _obstacle()
    if obstacle:
        pytest.skip(f"network namespaces are not available: {obstacle}")
    return _run(hosts, command, timeout, env)
