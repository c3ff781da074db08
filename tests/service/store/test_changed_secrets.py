"""A new token or password undoes nothing that anyone has withdrawn."""

import pytest

from service.chat.deployment import hashed_address
from service.store import keys
from service.store.importing import restore
from tests.support.rig import MINUTE
from tests.support.stored import keys_holding, take_export


def change_secrets(rig):
    rig.settings = rig.settings.model_copy(update={"admin_token": "another-admin-token-for-tests"})
    rig.restart()


def go_back_to(rig, export):
    restore(rig.store, export, before_replacing=lambda: None)
    rig.store.heartbeat.beat("worker")
    rig.store.redis.hdel(keys.HEARTBEAT, "up_until", "worker")  # Or the clock's leaps are outages.
    rig.wait(MINUTE)


def player(rig, user):
    return rig.store.directory.records().player(f"tg:{user.id}")


def format_2_hash(rig, user):
    return hashed_address(f"tg:{user.id}", " ".join(rig.settings.secrets()))


def test_withdrawals_and_blocks_outlast_new_secrets_and_a_restore(rig):
    group, anna, ben, cleo, dora = rig.friends("Anna", "Ben", "Cleo", "Dorothea")
    for user, text in ((anna, "/mia"), (ben, "/join"), (cleo, "/join"), (dora, "/join")):
        user.say(text, group)
    export = take_export(rig.store)
    anna.say("/mute Ben")
    cleo.say("/leave", group)
    dora.say("/forget all")
    rig.store.blocks.block("tg:404")
    rig.wait(MINUTE)
    change_secrets(rig)
    go_back_to(rig, export)
    assert player(rig, dora) is None and keys_holding(rig, f"tg:{dora.id}", "Dorothea") == []
    assert [seat.name for seat in rig.table().seats] == ["Anna", "Ben"]
    assert player(rig, anna).muted == [player(rig, ben).handle]
    assert rig.store.blocks.is_blocked("tg:404")


@pytest.mark.parametrize("way", ["upgrade", "import", "upgrade, and restore after the change"])
def test_a_mute_of_format_2_outlasts_new_secrets(rig, way):
    group, anna, ben, cleo = rig.friends("Anna", "Ben", "Cleo")
    for user, text in ((anna, "/mia"), (ben, "/join"), (cleo, "/join"), (anna, "/mute Ben")):
        user.say(text, group)
    key, now, then = f"{keys.PLAYER}tg:{anna.id}", player(rig, anna).muted[0], format_2_hash(rig, ben)
    rig.store.redis.hset(key, "d", rig.store.redis.hget(key, "d").decode().replace(now, then))
    rig.store.redis.delete(keys.WITHDRAWALS)
    export = take_export(rig.store)
    if way == "import":
        go_back_to(rig, export)
    else:
        rig.store.redis.set(keys.FORMAT, 2)
        rig.service.upgrade_store()
        rig.settle()
    change_secrets(rig)
    if "restore" in way:
        go_back_to(rig, export)
    assert player(rig, anna).muted == [then]
    assert not player(rig, anna).hears(",".join(player(rig, ben).handles))
    assert player(rig, anna).hears(",".join(player(rig, cleo).handles))


def test_a_trace_of_format_2_is_still_found(rig):
    anna = rig.telegram.user("Anna")
    trace = format_2_hash(rig, anna)
    record = {"f": 2, "v": 1, "d": f'{{"id":"{trace}","opted_out":true}}'}
    rig.store.redis.hset(keys.PLAYER + trace, mapping=record)
    anna.say("hello")
    assert not anna.chat.bot_messages and not rig.store.redis.exists(keys.PLAYER + trace)
