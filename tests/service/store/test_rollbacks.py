"""A store that goes back in time, or comes back empty, under running processes."""

import pytest

from service.app.inputs import PlayerInput
from service.store import keys
from service.store.codec import FORMAT
from service.wiring import Service
from workers import recovery
from workers.advancer import Advancer


@pytest.fixture
def web(service):
    """A second process, beside the worker `service`."""
    web = Service(service.settings, service.store.backend, clock=service.store.clock)
    web.store.upgrades.mark_format()
    with web.store.redis:
        yield web


def work(service):
    advancer = Advancer(service)
    while advancer.step().is_busy:
        pass


def open_tables(service, number):
    """Returns the codes of those that stay open. One more is closed."""
    for player in range(number + 1):
        service.intake.hear(str(player), PlayerInput(sender=f"tg:{player + 1}", name="Anna", text="/mia"))
    work(service)
    closed, *codes = (table.code for table in service.store.directory.tables())
    service.intake.close_table(closed)
    work(service)
    return codes


def beat(service, web):
    service.store.clock.now += 1
    web.store.heartbeat.beat("web")
    service.store.heartbeat.beat("worker")


def copy_of(client):
    """Returns a function that puts the store back as it is now."""
    dumps = {key: client.dump(key) for key in client.keys(keys.PREFIX + "*")}

    def go_back():
        client.flushall()
        for key, dump in dumps.items():
            client.restore(key, 0, dump)

    return go_back


def told(service):
    """The tables whose seed has been replaced, each with how many times."""
    return {
        table.code: table.turn_count // 1000 for table in service.store.directory.tables() if table.turn_count
    }


def is_recovering(service):
    return service.store.redis.exists(keys.RESTORING)


def test_each_open_table_is_told_once_and_no_timer_fires_before(service, web, caplog, monkeypatch):
    monkeypatch.setattr(recovery, "_TABLES_AT_ONCE", 2)
    store, codes = service.store, open_tables(service, 3)
    beat(service, web)
    store.redis.zadd(keys.TIMERS, {codes[-1]: store.clock() + 1})
    go_back = copy_of(store.redis)
    beat(service, web)
    assert not is_recovering(service)
    go_back()
    beat(service, web)
    assert store.inboxes.lease().leased == []
    for process in (service, web) * 2:
        work(process)
        beat(service, web)
    assert told(service) == dict.fromkeys(codes, 1) and not is_recovering(service)
    assert caplog.text.count("went back in time") == 1


def test_the_loss_of_one_acknowledged_input_is_noticed(service, web):
    beat(service, web)
    go_back = copy_of(service.store.redis)
    web.intake.hear("1", PlayerInput(sender="tg:1", text="/help"))
    go_back()
    for _ in range(3):
        service.store.heartbeat.beat("worker")
    assert not is_recovering(service)
    web.store.heartbeat.beat("web")
    assert is_recovering(service)


def test_a_store_that_comes_back_empty_is_logged_and_marked_each_time(service, web, caplog):
    beat(service, web)
    for times in (1, 2):
        service.store.redis.flushall()
        beat(service, web)
        beat(service, web)
        assert caplog.text.count("the store was wiped") == times and "went back" not in caplog.text
        assert int(service.store.redis.get(keys.FORMAT)) == FORMAT
