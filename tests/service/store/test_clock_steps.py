"""After the host's clock has stepped back, nothing waits for it to catch up."""

import pytest

from service.app.inputs import PlayerInput
from service.store import keys
from service.store.outages import OUTAGE_GAP
from service.table import clocks
from tests.support.memory_table import ANNA, BEN, MemoryTable
from tests.support.rig import HOUR


def test_messages_still_go_out(new_rig):
    with new_rig() as rig:
        _, anna, ben = rig.friends("Anna", "Ben")
        rig.telegram.fail_next("sendMessage", ben.chat, 502)
        rig.send_loop._is_paced = True
        anna.say("/help")
        ben.say("/help")
        heard = len(anna.chat.bot_messages), len(ben.chat.bot_messages)
        rig.clock.now -= HOUR
        anna.say("/games")
        assert len(anna.chat.bot_messages) == heard[0] + 1
        rig.wait(OUTAGE_GAP + 1)
        assert len(ben.chat.bot_messages) == heard[1] + 1
        anna.say("/help")
        anna.say("/games")
        rig.wait(2)
        assert len(anna.chat.bot_messages) == heard[0] + 3
        rig.telegram.refusals.clear()


def test_a_dead_workers_lease_is_taken_over(service):
    store = service.store
    service.intake.hear("1", PlayerInput(sender="tg:1", text="/help"))
    store.heartbeat.queues_with_work([])
    leased = store.inboxes.lease().leased
    store.clock.now -= HOUR
    assert store.heartbeat.queues_with_work([]) == ["advance"]
    assert store.inboxes.lease().leased == leased != []


def test_a_worker_that_stops_is_still_missed_and_the_outage_recorded(service):
    heartbeat, clock = service.store.heartbeat, service.store.clock
    heartbeat.beat("worker")
    clock.now -= HOUR
    began = clock()
    for _ in range(3):
        heartbeat.beat("web")
        clock.now += 3
    assert not heartbeat.is_alive("worker")
    heartbeat.beat("worker")
    [outage] = service.store.redis.lrange(keys.OUTAGES, 0, -1)
    assert list(map(float, outage.split())) == [began + 3, began + 9]


def test_tables_whose_time_was_near_are_looked_at(service):
    store = service.store
    store.redis.zadd(keys.TIMERS, {"NEAR": store.clock() + 1, "LATE": store.clock() + HOUR})
    assert store.heartbeat.queues_with_work([]) == []
    store.clock.now -= HOUR
    assert store.heartbeat.queues_with_work([]) == ["advance"]
    assert store.inboxes.lease().leased == [("NEAR", [])]


def test_a_dead_pollers_claim_lapses(service):
    service.store.redis.set(keys.CLAIM + "poller", "another", ex=HOUR)
    assert not service.store.heartbeat.claim("poller", "me")
    assert service.store.redis.ttl(keys.CLAIM + "poller") == pytest.approx(OUTAGE_GAP / 2, abs=OUTAGE_GAP / 2)


def test_a_turn_goes_on_and_ends_in_its_own_time():
    game = MemoryTable("mia turn=1h", now="2027-01-12 14:00").begin()
    game.say(ANNA, "43")
    game.app.now -= 3 * HOUR
    game.say(BEN, "/status")
    assert clocks.deadline(game.table) == pytest.approx(game.app.now + HOUR, abs=60)
    game.say(BEN, "/roll", "54")
    assert game.table.turn.seat == 2
