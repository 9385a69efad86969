import secrets

import pytest
import trio

from shithead_lan.errors import Failure
from shithead_lan.net.addresses import LOOPBACK
from shithead_lan.net.discovery.browser import browse_tables, probe
from shithead_lan.net.discovery.lookup import SeveralTables, find_endpoints
from shithead_lan.net.mesh import Linked
from shithead_lan.net.transport.greeting import Greeting
from tests.support.meshes import PATIENCE, at, events, key, peer, server, summary


async def listed(browser, table, wanted):
    """Waits until the entries for this table are as wanted."""
    with trio.fail_after(PATIENCE):
        while not wanted(found := [one for one in browser.tables if one.summary.table == table]):
            await browser.changed()
    return found


async def test_a_table_is_listed_once_for_as_long_as_any_member_stays():
    described = summary()
    table = described.table
    async with browse_tables(LOOPBACK) as browser:
        assert browser.searching == "this computer only (127.0.0.1)"
        async with peer(2, table=table) as bo:
            bo.describe(described)
            async with peer(1, table=table) as ann:
                ann.describe(described)
                [found] = await listed(browser, table, lambda f: f and len(f[0].endpoints) == 2)
                assert found.summary.players == ("Ann", "Bo")
                assert set(found.endpoints) == {*at(ann), *at(bo)}
            bo.describe(summary(table=table, state="playing"))
            [found] = await listed(browser, table, lambda f: f and f[0].summary.state == "playing")
            assert list(found.endpoints) == at(bo)
        await listed(browser, table, lambda found: not found)
        assert browser.problem is None


async def test_a_member_with_no_known_endpoint_is_found_by_its_key():
    described = summary()
    seed = 100 + secrets.randbelow(100)
    async with peer(1, table=described.table) as ann, peer(seed, table=described.table) as bo:
        bo.describe(described)
        ann.keep_linked({key(seed): []})
        assert await events(ann, 1) == [Linked(key(seed))]


async def test_a_private_table_gives_a_count_and_no_names():
    async with peer(1, code="otter") as ann:
        with pytest.raises(Failure):
            await probe(at(ann), LOOPBACK)
        ann.describe(summary())
        told = (await probe(at(ann), LOOPBACK)).summary
        assert (told.private, told.players, told.seats) == (True, (), 2)


async def test_what_a_table_says_of_itself_is_tidied_and_its_version_kept():
    rude = summary(name="\x1b[2J" + "x" * 500, rules="a\nb", players=("\u202eZoë",) * 50)

    async def boast(connection):
        await connection.receive_greeting()
        await connection.send(Greeting("shithead-lan", 7, summary=rude))

    async with server(boast) as endpoint:
        found = await probe([endpoint], LOOPBACK)
    assert found.protocol == 7
    assert found.summary.name == "[2J" + "x" * 37
    assert (found.summary.rules, found.summary.players) == ("a b", ("Zoë",) * 8)


@pytest.mark.parametrize("known", [0, 1])
async def test_two_tables_of_one_name_are_told_apart_and_a_known_one_comes_first(known):
    name = secrets.token_hex(8)
    tables = [summary(name=name, players=("Ann",)), summary(name=name, players=("Bo",))]
    async with peer(1, table=tables[0].table) as ann, peer(2, table=tables[1].table) as bo:
        ann.describe(tables[0])
        bo.describe(tables[1])
        several = None
        with trio.fail_after(PATIENCE):
            while several is None:  # Until both have been heard in one search.
                try:
                    await find_endpoints(name, LOOPBACK, str, known=[tables[known].table])
                except SeveralTables as failure:
                    several = failure
    assert several.tables[0].summary.table == tables[known].table
    assert f"{name} at {at(ann)[0]}: classic rules, 1 player (Ann)" in str(several)
    assert f"{name} at {at(bo)[0]}: classic rules, 1 player (Bo)" in str(several)
