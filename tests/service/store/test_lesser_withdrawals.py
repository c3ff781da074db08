"""What a restore must not undo, besides an opt-out: a reminder's end, leaving, going away and a mute."""

from service.features.today.records import Bluffer, LastRestore
from service.store import keys
from service.store.importing import restore
from tests.support.rig import DAY, MINUTE
from tests.support.stored import take_export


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


def test_whoever_left_a_lobby_stays_out_unless_they_came_back(rig):
    group, anna, ben, cleo = rig.friends("Anna", "Ben", "Cleo")
    for user, text in ((anna, "/mia"), (ben, "/join"), (cleo, "/join")):
        user.say(text, group)
    export = take_export(rig.store)
    for user, text in ((ben, "/leave"), (cleo, "/leave"), (cleo, "/join")):
        user.say(text, group)
    go_back_to(rig, export)
    assert [seat.name for seat in rig.table().seats] == ["Anna", "Cleo"]
    rig.wait(2 * DAY)
    assert not rig.tables() and not rig.store.redis.exists(keys.WITHDRAWALS)


def test_whoever_went_away_stays_so_unless_they_came_back(rig):
    group, anna, ben, cleo = rig.friends("Anna", "Ben", "Cleo")
    rig.deal(group, [anna, ben, cleo])
    export = take_export(rig.store)
    for user, text in ((ben, "/away"), (cleo, "/away"), (cleo, "/back")):
        user.say(text)
    go_back_to(rig, export)
    assert [seat.away for seat in rig.table().seats] == [False, True, False]


def test_a_mute_holds_for_someone_whom_the_backup_does_not_know(rig):
    group, anna = rig.friends("Anna")
    anna.say("/mia", group)
    code, export, ben = rig.table().code, take_export(rig.store), rig.telegram.user("Ben")
    ben.start(code)
    anna.say("/mute Ben")
    go_back_to(rig, export)
    ben.start(code)
    ben.say("/chat hello")
    records = rig.store.directory.records()
    assert not records.player(f"tg:{anna.id}").hears(",".join(records.player(f"tg:{ben.id}").handles))
