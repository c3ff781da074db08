"""What the store tells the referee of outages, and which timers it brings forward after one."""

import math

import pytest

from service.app.inputs import PlayerInput
from service.store import heartbeat, inboxes, keys
from service.store.backend import StoreError
from tests.support.rig import DAY, HOUR, MINUTE


def outages(service):
    """As the next batch gets them."""
    service.store.redis.zadd(keys.TIMERS, {"NONE": 0})
    service.store.redis.delete(keys.LEASES)
    return service.store.inboxes.lease().outages


def run_for(store, seconds):
    for _ in range(0, seconds, 5):
        store.clock.now += 5
        store.heartbeat.beat("worker")


def test_a_channel_that_is_cut_off_has_an_outage_of_its_own(service):
    store, began = service.store, service.store.clock()
    store.heartbeat.report_reachable("tg")
    assert outages(service) == {"": []}
    store.heartbeat.report_cut_off("tg", began - 10, "no answer")
    store.clock.now += 60
    store.heartbeat.report_cut_off("tg", began + 50, "still no answer")
    assert outages(service) == {"": [], "tg": [(began - 10, math.inf)]}
    assert store.heartbeat.cut_off_channels() == {"tg": (began - 10, "still no answer")}
    store.heartbeat.report_reachable("tg")
    store.clock.now += 60
    store.heartbeat.report_reachable("tg")
    assert outages(service) == {"": [], "tg": [(began - 10, began + 60)]}
    store.heartbeat.report_cut_off("tg", began, "again")
    assert outages(service)["tg"] == [(began - 10, began + 60), (began + 60, math.inf)]
    assert not store.redis.exists(keys.OUTAGES), "a worker of format 1 would give these to everyone"


def test_a_laptop_that_wakes_eighty_times_is_charged_only_its_waking_time(service, monkeypatch):
    store, began = service.store, service.store.clock()
    store.heartbeat.beat("worker")
    for _ in range(80):
        store.clock.now += 10 * MINUTE - 20
        store.heartbeat.beat("worker")
        run_for(store, 20)
    assert store.clock() - began - sum(end - start for start, end in outages(service)[""]) == 80 * 20
    assert all(len(entry.split()) == 2 for entry in store.redis.lrange(keys.OUTAGES, 0, -1))

    read, updated = [], inboxes.KnownOutages.updated
    monkeypatch.setattr(
        inboxes.KnownOutages, "updated", lambda *given: read.append(given[1][0][1]) or updated(*given)
    )
    store.clock.now += MINUTE
    store.heartbeat.beat("worker")
    assert [len(outages(service)[""]) for _ in range(2)] == [81, 81]
    assert list(map(len, read)) == [1]


def test_an_outage_is_forgotten_only_after_a_month_in_which_tables_could_be_given_it(service):
    store = service.store
    for silence in (0, HOUR, 40 * DAY):
        store.clock.now += silence
        store.heartbeat.beat("worker")
    assert [end - start for start, end in outages(service)[""]] == [HOUR, 40 * DAY]
    store.clock.now += MINUTE
    store.heartbeat.beat("worker")
    assert [end - start for start, end in outages(service)[""]] == [40 * DAY, MINUTE]


def test_a_store_that_cannot_be_saved_is_an_outage(service, monkeypatch):
    def save_to_a_full_disk():
        raise StoreError("No space left on device.")

    store, began = service.store, service.store.clock()
    store.heartbeat.beat("worker")
    store.redis.zadd(keys.TIMERS, {"K7QM": began + 30})
    with monkeypatch.context() as patch:
        patch.setattr(store.backend, "save", save_to_a_full_disk)
        for _ in range(12):
            with pytest.raises(StoreError):
                run_for(store, 5)
        with pytest.raises(StoreError):
            service.intake.hear("1", PlayerInput(sender="tg:1", text="/roll"))
        assert [inbox for inbox, _ in store.inboxes.lease().leased] == ["tg:1"]
    store.heartbeat.beat("worker")
    assert outages(service)[""] == [(began, began + 60)]


@pytest.mark.parametrize(("length", "redrawn"), [(10, ["NEAR"]), (10 * MINUTE, ["NEAR", "HOUR"])])
@pytest.mark.parametrize("of_one_channel", [False, True])
def test_after_an_outage_the_tables_with_near_deadlines_are_looked_at_a_few_at_a_time(
    service, monkeypatch, length, redrawn, of_one_channel
):
    monkeypatch.setattr(heartbeat, "REDRAWS_A_TICK", 1)
    store = service.store
    if of_one_channel:
        store.heartbeat.report_cut_off("tg", store.clock(), "no answer")
    else:
        store.heartbeat.beat("worker")
    now = store.clock.now = store.clock() + length
    store.redis.zadd(keys.TIMERS, {"NEAR": now + 45, "HOUR": now + HOUR, "LATE": now + DAY})
    store.heartbeat.report_reachable("tg")
    store.heartbeat.beat("worker")
    for code in redrawn:
        assert store.heartbeat.queues_with_work([]) == store.heartbeat.queues_with_work([]) == ["advance"]
        assert store.inboxes.lease().leased == [(code, [])]
        store.redis.zadd(keys.TIMERS, {code: now + 50})
    assert store.heartbeat.queues_with_work([]) == []


def test_the_time_since_an_earlier_releases_last_heartbeat_is_an_outage(service):
    store, stopped = service.store, service.store.clock()
    store.redis.hset("dc:pulse", mapping=dict.fromkeys(("worker", "up_until"), f"{stopped:.6f}"))
    store.clock.now += 600
    store.heartbeat.beat("worker")
    assert store.redis.lrange("dc:outages", 0, -1) == [b"%.6f %.6f" % (stopped, stopped + 600)]
