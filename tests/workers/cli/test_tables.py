"""The host's commands at a table with several cups, and at one whose record is damaged."""

import time

import pytest

from service.store import keys
from tests.support.cli import dicecup
from tests.support.rig import Rig


@pytest.fixture
def rig(redis_url):
    with Rig(redis_url, now=time.time()) as rig:
        yield rig


@pytest.fixture
def run(tmp_path, redis_url):
    return lambda *words: dicecup(tmp_path, *words, REDIS_URL=redis_url)


def test_everyone_whom_a_cup_waits_for_is_on_turn(rig, run):
    group, *users = rig.friends("Anna", "Ben", "Cleo", "Dave")
    rig.deal(group, users, "/mia cups=2")
    assert "Anna (6, on turn), Ben (6), Cleo (6, on turn), Dave (6)\n" in run("tables").stdout


def test_a_damaged_table_is_named_by_the_list_and_stops_close_with_one_line(rig, run):
    group, *users = rig.friends("Anna", "Ben")
    code = rig.deal(group, users)
    rig.store.redis.hset(keys.TABLE + code, "d", '{"code":')

    listed = run("tables")
    assert (listed.exit_code, listed.stdout) == (0, "No tables.\n")
    assert f'event="table cannot be read" table={code}' in listed.stderr

    closed = run("close", code)
    (line,) = closed.output.splitlines()
    assert closed.exit_code == 1 and "is damaged" in line
