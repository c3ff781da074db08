"""What a restore must not undo, besides an opt-out: a reminder's end, leaving, going away and a mute."""

from service.features.today.records import Bluffer, LastRestore
from service.store import keys
from service.store.export import take_export
from service.store.importing import restore
from tests.support.rig import MINUTE


def go_back_to(rig, export):
    restore(rig.store, export, before_replacing=lambda: None)
    rig.store.heartbeat.beat("worker")
    rig.store.redis.hdel(keys.HEARTBEAT, "up_until", "worker")  # Or the clock's leaps are outages.
    rig.wait(MINUTE)


def test_a_reminder_stays_off_and_the_daily_bluff_learns_of_the_restore(rig):
    _, anna, ben = rig.friends("Anna", "Ben")
    for user in (anna, ben):
        user.say("/timezone Berlin")
        user.say("/today 09:00")
    export = take_export(rig.store)
    for user, text in ((anna, "/today off"), (ben, "/today off"), (ben, "/today 09:00")):
        user.say(text)
    go_back_to(rig, export)
    records = rig.store.directory.records()
    assert [bool(records.get(Bluffer, f"tg:{user.id}").reminder) for user in (anna, ben)] == [False, True]
    assert records.get(LastRestore, "last")
