"""Our workers beside one of format 1, whose Redis commands are replayed here."""

import math

from service.app.inputs import PlayerInput
from service.chat.messages import Post
from service.store import keys
from service.store.outboxes import UNPACED, Settlement, queueing


class OlderWorker:
    """It spells out its keys, which no renaming of ours can change."""

    def __init__(self, store):
        self._redis, self._clock = store.redis, store.clock

    def beat(self):
        self._redis.hset("dc:pulse", mapping=dict.fromkeys(("worker", "up_until"), f"{self._clock():.6f}"))

    def put_off(self, inbox):
        later = self._clock() + 60
        self._redis.zadd("dc:leases", {inbox: later})
        self._redis.zadd("dc:ready", {inbox: math.inf}, xx=True)
        self._redis.zadd("dc:timers", {inbox: later}, xx=True)

    def retry_later(self, chat):
        self._redis.zadd("dc:lane:tg", {chat: self._clock() + 30})

    def due_timers(self):
        waiting = [arrived for _, arrived in self._redis.zrange("dc:ready", 0, 0, withscores=True)]
        return self._redis.zrangebyscore("dc:timers", "-inf", min([self._clock(), *waiting]))


def leased(store):
    return [inbox for inbox, _ in store.inboxes.lease().leased]


def test_input_that_it_put_off_is_taken_at_once_and_no_timer_of_ours_passes_it(service):
    store = service.store
    service.intake.hear("1", PlayerInput(sender="tg:1", text="/liar"))
    store.redis.zadd(keys.TIMERS, {"K7QM": store.clock() + 1})
    OlderWorker(store).put_off("tg:1")
    assert store.heartbeat.queues_with_work([]) == ["advance"]
    store.clock.now += 2
    assert leased(store) == ["tg:1"]


def test_nor_when_our_first_worker_starts_minutes_later(service):
    store = service.store
    service.intake.hear("1", PlayerInput(sender="tg:1", text="/liar"))
    store.redis.zadd(keys.TIMERS, {"K7QM": store.clock() + 1})
    OlderWorker(store).put_off("tg:1")
    store.clock.now += 300
    assert leased(store) == ["tg:1"]


def test_its_own_timers_do_not_pass_such_input_either(service):
    store, older = service.store, OlderWorker(service.store)
    older.beat()
    store.heartbeat.beat("web")
    service.intake.hear("1", PlayerInput(sender="tg:1", text="/liar"))
    store.redis.zadd(keys.TIMERS, {"DUE1": store.clock() - 1, "K7QM": store.clock() + 1})
    older.put_off("tg:1")
    store.clock.now += 2
    assert older.due_timers() == []
    assert leased(store) == ["tg:1", "DUE1"]


def test_nothing_is_left_behind_once_it_has_stopped(rig):
    OlderWorker(rig.store).beat()
    for _ in range(4):
        rig.store.heartbeat.beat("worker")
        rig.wait(3)
    assert not rig.store.redis.exists(keys.READY, keys.LEASES)


def test_a_timer_that_it_put_off_fires_at_once(service):
    store = service.store
    store.redis.zadd(keys.TIMERS, {"K7QM": store.clock()})
    OlderWorker(store).put_off("K7QM")
    assert store.heartbeat.queues_with_work([]) == ["advance"]
    assert leased(store) == ["K7QM"]


def test_what_we_put_off_ourselves_stays_put_off(service):
    service.intake.hear("1", PlayerInput(sender="tg:1", text="/liar"))
    service.store.inboxes.put_off("tg:1")
    assert leased(service.store) == []


def test_a_message_that_it_cannot_read_goes_at_once_but_a_providers_wait_is_kept(service):
    store, older = service.store, OlderWorker(service.store)
    older.beat()
    store.heartbeat.beat("worker")
    for chat in ("tg:1", "tg:2"):
        for command in queueing(Post(to=chat, text=["hello"]), store.clock(), is_awaited=True):
            store.redis.execute_command(*command)
    first, second = store.outboxes.take({"tg": (2, UNPACED)})[0]
    store.outboxes.settle(Settlement(first, "retry", wait=30))
    older.retry_later(second.chat)
    assert "deliver" in store.heartbeat.queues_with_work(["tg"])
    assert store.outboxes.take({"tg": (2, UNPACED)})[0] == [second]


def test_the_time_between_its_last_heartbeat_and_our_first_is_an_outage(service):
    store, stopped = service.store, service.store.clock()
    OlderWorker(store).beat()
    store.clock.now += 600
    store.heartbeat.beat("worker")
    assert store.redis.lrange("dc:outages", 0, -1) == [b"%.6f %.6f" % (stopped, stopped + 600)]
