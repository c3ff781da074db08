"""The fixture of format 2 opens whole, and what is new in that format goes on working."""

import json
from functools import partial

import pytest

from service.app.records import Career
from service.features.standings.records import Standing
from service.store import codec, keys
from service.store.importing import restore
from tests.fixtures.make_export import cast, say
from tests.support.cli import FIXTURE, read
from tests.support.stored import assert_holds

EXPORT = read(FIXTURE.with_name("format-2.jsonl").read_bytes())


@pytest.fixture
def opened(new_rig):
    with new_rig(now=EXPORT.taken_ms / 1000, browser=True) as rig:
        cast(rig)
        group, fay, _ = rig.friends("Fay", "Gus")
        rig.store.redis.flushall()
        restore(rig.store, EXPORT)
        redis = rig.store.redis
        redis.delete(keys.RESTORING, keys.HEARTBEAT)
        # These fakes number their updates afresh, and do not know the tap that is being answered.
        redis.delete(*redis.keys(f"{keys.SEEN}*"), *redis.keys(f"{keys.OUTBOX}tap:*"))
        yield rig, group, fay


def test_every_record_opens_with_nothing_dropped(opened):
    records, met = opened[0].store.directory.records(), set()
    readers = {
        keys.TABLE: records.table,
        keys.PLAYER: records.player,
        keys.GROUP: records.group,
        "dc:career:": partial(records.get, Career),
        "dc:standing:": partial(records.get, Standing),
    }
    for item in EXPORT.items:
        for prefix in filter(item.key.startswith, readers):
            name = item.key.removeprefix(prefix)
            read_state = records.read_state(name) if prefix == keys.TABLE else None
            written = codec.write_record(readers[prefix](name), read_state)
            assert_holds(json.loads(written), json.loads(dict(item.rows)["d"]), (item.key,))
            met.add(prefix)
    assert met == set(readers)


def test_cups_and_seasons_go_on(opened):
    rig, group, fay = opened
    rig.settle()
    [code] = rig.store.directory.records().player("web:guest").tables
    assert rig.table(code).words and len(rig.table(code).cups.games) == 2
    before = rig.table(code).moves
    say(rig, "web:guest", "/roll", "54")
    assert rig.table(code).moves > before

    fay.say("/stats", group)
    assert "1. Gus" in group.last.text


def test_a_replay_still_shows_the_dice(opened):
    rig, _, fay = opened
    rig.settle()
    fay.say("/replay")
    assert "66" in fay.chat.last.text and "31" in fay.chat.last.text


def test_the_daily_table_goes_on(opened):
    rig, group, _ = opened
    rig.wait(rig.store.directory.records().group(f"tg:{group.id}").daily.next_at - rig.clock.now + 5)
    assert sum(bool(table.begins_at) for table in rig.store.directory.tables()) == 1


def test_linked_devices_perudo_and_an_open_question_go_on(opened):
    rig = opened[0]
    rig.settle()
    [code] = rig.store.directory.records().player("web:desk").tables
    assert rig.table(code).options.rules.name == "perudo"
    say(rig, "web:pocket", "yes")
    assert rig.table(code).seats[0].left
