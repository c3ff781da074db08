"""Which Redis a process waits for, and which it refuses."""

import subprocess
import sys

import pytest
import redis

from tests.support.cli import dicecup
from tests.support.cluster import Cluster
from tests.support.forked import dicecup_script, run_forked
from tests.support.redis_server import RedisServer
from tests.support.rig import Rig
from tests.support.waiting import until


@pytest.mark.parametrize(("trouble", "why"), [("away", "refused"), ("full", "maxmemory")])
def test_a_process_waits_for_a_redis_that_is_away_or_full(tmp_path, trouble, why):
    with RedisServer(tmp_path) as server, Cluster(tmp_path, REDIS_URL=server.url) as cluster:
        server.kill() if trouble == "away" else server.client.config_set("maxmemory", 1)
        assert run_forked(dicecup_script("release"), tmp_path, REDIS_URL=server.url).returncode == 1
        cluster.spawn("web"), cluster.spawn("worker")
        until(lambda: cluster.logs().count("waiting for Redis") == 2, explain=cluster.logs)
        assert why in cluster.logs()
        server.start() if trouble == "away" else server.client.config_set("maxmemory", 0)
        until(cluster.is_healthy, explain=cluster.logs)


def test_an_evicting_redis_is_refused_at_the_start_and_reported_later(tmp_path, redis_url):
    with Rig(redis_url) as rig:
        rig.store.heartbeat.beat("worker")
        rig.store.redis.config_set("maxmemory-policy", "volatile-lru")
        assert rig.request("GET", "/healthz").text == "ok"  # With no limit, it is never full.
        rig.store.redis.config_set("maxmemory", "1gb")
        health = rig.request("GET", "/healthz")
    assert health.status_code == 503 and "noeviction" in health.text
    for command in ("serve", "worker", "release"):
        result = run_forked(dicecup_script(command), tmp_path, REDIS_URL=redis_url)
        assert result.returncode == 1 and "evicts keys" in result.stderr


def test_dragonfly_is_refused(tmp_path, redis_url, monkeypatch):
    monkeypatch.setattr(
        redis.Redis, "info", lambda *_: {"redis_version": "7.4.0", "dragonfly_version": "df-v1"}
    )
    result = dicecup(tmp_path, "doctor", REDIS_URL=redis_url)
    assert result.exit_code == 1 and "names a Dragonfly" in result.stdout


@pytest.mark.parametrize(
    ("program", "unused"),
    [
        ("main(['--help'], standalone_mode=False)", {"service", "redis"}),
        (
            "import workers.cli.processes, service.store.embedded",
            {"fakeredis", "numpy", "phonenumbers", "prometheus_client", "rich", "telegram", "twilio"},
        ),
    ],
)
def test_a_start_loads_no_slow_library_that_it_may_never_use(program, unused):
    check = f"import sys; from workers.cli import main; {program}; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", check], capture_output=True, text=True, check=True).stdout
    assert not unused & set(loaded.splitlines()[-1].split())
