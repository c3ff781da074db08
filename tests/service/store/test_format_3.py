"""The fixture of format 3 opens whole, and what is new in that format goes on working."""

import json
from functools import partial

import pytest

from service.app.records import Career, Group, Player
from service.features import FEATURES
from service.features.today.records import Bluffer
from service.store import codec, keys
from service.store.importing import restore
from service.store.records import prefix_of
from tests.fixtures.make_export import cast, say
from tests.support.cli import FIXTURE, read
from tests.support.stored import assert_holds

EXPORT = read(FIXTURE.with_name("format-3.jsonl").read_bytes())


@pytest.fixture
def opened(new_rig):
    with new_rig(now=EXPORT.taken_ms / 1000, browser=True) as rig:
        cast(rig)
        rig.friends("Fay", "Gus")
        friends = rig.friends("Hal", "Ida", "Jon")
        rig.store.redis.flushall()
        restore(rig.store, EXPORT)
        redis = rig.store.redis
        redis.delete(keys.RESTORING, keys.HEARTBEAT)
        # These fakes number their updates afresh, and do not know the tap that is being answered.
        redis.delete(*redis.keys(f"{keys.SEEN}*"), *redis.keys(f"{keys.OUTBOX}tap:*"))
        yield rig, *friends


def test_every_record_opens_with_nothing_dropped(opened):
    records, met = opened[0].store.directory.records(), set()
    kinds = (Player, Group, Career, *FEATURES.records)
    readers = {keys.TABLE: records.table} | {prefix_of(kind): partial(records.get, kind) for kind in kinds}
    for item in EXPORT.items:
        for prefix in filter(item.key.startswith, readers):
            name = item.key.removeprefix(prefix)
            read_state = records.read_state(name) if prefix == keys.TABLE else None
            written = codec.write_record(readers[prefix](name), read_state)
            assert_holds(json.loads(written), json.loads(dict(item.rows)["d"]), (item.key,))
            met.add(prefix.split(":")[1])
    assert met >= {"table", "player", "bluffs", "bluffer", "debt", "ledger", "habits"}


def test_a_debt_a_guess_and_a_forfeit_go_on(opened):
    rig, group, hal, ida, _ = opened
    rig.settle()
    hal.say("/stats #all")
    assert "a coffee" in hal.chat.last.text
    ida.say("/liar", group)
    told = "\n".join(message.text for message in group.bot_messages)
    assert "Jon guessed it was a lie" in told and "the cake" in told


def test_a_daily_bluff_goes_on_where_it_was(opened):
    rig = opened[0]
    rig.settle()
    say(rig, "web:late", "true", "true", "true", "21")
    late, early = (rig.store.directory.records().get(Bluffer, f"web:{name}") for name in ("late", "early"))
    assert late.streak == early.streak == 1 and early.reminder.minute == 9 * 60
