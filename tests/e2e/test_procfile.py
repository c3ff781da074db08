"""The Procfile as a platform runs it: real processes, on a Redis with Heroku's TLS and connection limit."""

import os
import signal
import socket
import subprocess
import sys
from contextlib import contextmanager, suppress
from pathlib import Path

import httpx
import redis

from tests.support.certificates import self_signed
from tests.support.cluster import DICECUP, Cluster
from tests.support.fakes.telegram import FakeTelegram
from tests.support.machine import free_port
from tests.support.redis_server import running_redis
from tests.support.rig import card_in
from tests.support.waiting import PATIENCE, until
from workers.cli.http_server import LONGEST_HEAD

# Heroku allows 30 seconds after SIGTERM, and honcho has no option for its 5.
LAUNCHER = "import honcho.command, honcho.manager; honcho.manager.KILL_WAIT = 30; honcho.command.main()"
HONCHO = [sys.executable, "-c", LAUNCHER, "-f", str(Path(__file__).parents[2] / "Procfile")]
CONNECTIONS_ALLOWED = 20


@contextmanager
def herokus_redis(folder):
    """Yields its TLS address, and a client for the test, which takes up one more connection."""
    self_signed(folder)
    port = free_port()
    options = f"--tls-port {port} --tls-cert-file cert --tls-key-file key --tls-auth-clients no"
    options += f" --requirepass hunter2 --maxclients {CONNECTIONS_ALLOWED + 1}"
    with (
        running_redis(folder, *options.split()) as url,
        redis.Redis.from_url(url, password="hunter2") as client,
    ):
        client.ping()
        yield f"rediss://:hunter2@127.0.0.1:{port}", client


@contextmanager
def started(cluster):
    with (cluster.folder / "honcho.log").open("w") as log:
        command = [*HONCHO, "start", "--port", str(cluster.port), "web", "worker"]
        honcho = subprocess.Popen(command, env=cluster.env, cwd=cluster.folder, stdout=log, stderr=log)
    try:
        yield honcho
    finally:
        honcho.terminate()
        with suppress(subprocess.TimeoutExpired):
            honcho.wait(PATIENCE)
        honcho.kill()


def refuses_endless_headers(port):
    with socket.create_connection(("127.0.0.1", port), PATIENCE) as connection:
        connection.sendall(b"GET /healthz HTTP/1.1\r\nX-Long: " + b"x" * LONGEST_HEAD)
        return connection.recv(1000).startswith(b"HTTP/1.1 400")


def test_release_then_web_and_worker_play_a_move_and_stop_cleanly(tmp_path):
    with FakeTelegram() as telegram, herokus_redis(tmp_path) as (url, client):
        cluster = Cluster(
            tmp_path,
            telegram,
            REDIS_URL=url,
            PATH=f"{Path(DICECUP).parent}{os.pathsep}{os.environ['PATH']}",
            DICECUP_RATE_LIMITS="off",
            DICECUP_BROWSER="on",
            WEB_CONCURRENCY="8",
        )

        # honcho stops everything once one process ends, so the release step has a run of its own.
        release = [*HONCHO, "start", "release"]
        released = subprocess.run(release, env=cluster.env, cwd=tmp_path, capture_output=True, text=True)
        assert released.returncode == 0 and "over TLS" in released.stdout, released.stdout
        assert telegram.webhook_url == f"{cluster.url}/telegram"

        with started(cluster) as honcho:
            until(lambda: honcho.poll() is not None or cluster.is_healthy())
            assert honcho.poll() is None, cluster.logs()
            users = {name: telegram.user(name) for name in ("Anna", "Ben")}
            group = telegram.group("Friends", *users.values())
            for name, command in (("Anna", "mia"), ("Ben", "join"), ("Anna", "begin")):
                users[name].say(f"/{command}@{telegram.username}", group)
            until(lambda: any("43" in message.labels for message in group.bot_messages))
            (table,) = cluster.tables()
            tap = users[table["turn"]].tap(card_in(group), "43")
            until(lambda: tap.answer)
            assert cluster.tables()[0]["claim"] == "43"

            # A crowd and an open page call on every pool.
            crowd = [telegram.user(f"Guest {n}") for n in range(40)]
            with httpx.Client(base_url=cluster.url, timeout=PATIENCE, verify=False) as browser:
                browser.get("/").raise_for_status()
                assert refuses_endless_headers(cluster.port)
                with browser.stream("GET", "/browser/events") as events:
                    events.raise_for_status()
                    for user in crowd:
                        user.start()
                    until(lambda: all(user.chat.bot_messages for user in crowd))
            assert client.info("stats")["rejected_connections"] == 0

            honcho.send_signal(signal.SIGTERM)
            honcho.wait(PATIENCE)
        log = cluster.logs()
        for process in ("web", "worker"):
            assert f'event="{process} stopped"' in log, log
        assert "level=error" not in log and "hunter2" not in log and telegram.token not in log, log
