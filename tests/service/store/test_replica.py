import pytest
import redis

from service.channels.registry import Settings
from service.store import keys
from service.store.connection import open_backend
from service.store.store import Store
from tests.support.forwarder import Forwarder
from tests.support.machine import free_port
from tests.support.redis_server import RedisServer


def test_one_refusal_by_a_replica_replaces_every_connection_of_the_process(tmp_path):
    with (
        RedisServer(tmp_path) as first,
        RedisServer(tmp_path) as second,
        Forwarder(first.port) as address,
        open_backend(Settings(_env_file=None, redis_url=address.url)) as backend,
        backend.connect(1) as other,
    ):
        store = Store(backend, lambda: 1.0)
        changes = store.feeds.changes(patience=0.01)
        assert next(filter(lambda change: change is not None, changes)) == ""
        other.ping()
        store.heartbeat.beat("web")
        address.target = second.port
        first.client.replicaof("127.0.0.1", free_port())
        with pytest.raises(redis.ResponseError, match="read only"):
            store.heartbeat.beat("web")
        store.heartbeat.beat("web")
        other.set("written", 1)
        assert second.client.exists(keys.HEARTBEAT, "written") == 2
        with pytest.raises(redis.ConnectionError):
            next(changes)
        store.redis.close()
