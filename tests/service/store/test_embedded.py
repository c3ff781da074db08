import os
import signal
import socket
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress

import pytest
import redis

from service.channels.registry import Settings
from service.store.backend import StoreError
from service.store.connection import open_backend, throwaway_backend
from tests.support.certificates import self_signed
from tests.support.forked import run_forked
from tests.support.machine import find_program, free_port
from tests.support.redis_server import running_redis


@pytest.fixture
def inprocess(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", "")
    return Settings(data_dir=tmp_path / "data")


@pytest.fixture
def private(tmp_path):
    find_program("redis-server", "valkey-server")
    return Settings(data_dir=tmp_path / "data")


@pytest.fixture(params=["inprocess", "private"])
def embedded(request):
    return request.getfixturevalue(request.param)


@contextmanager
def opened(settings, visiting=False):
    with open_backend(settings, visiting) as backend, backend.connect(4) as client:
        yield backend, client


def refusal(settings):
    with pytest.raises(StoreError) as caught, open_backend(settings):
        pass
    assert "\n" not in str(caught.value)
    return str(caught.value)


def eventually(ask):
    deadline = time.monotonic() + 20
    while time.monotonic() < deadline:
        with suppress(redis.ConnectionError):
            if answer := ask():
                return answer
        time.sleep(0.01)
    pytest.fail("it never happened")


def test_every_kind_of_value_survives_with_its_expiry(embedded):
    blob, later = bytes(range(256)), int(time.time() + 600) * 1000
    with opened(embedded) as (_, client):
        client.set(b"dc:\xff", blob, pxat=later)
        client.set("dc:empty", "")
        client.hset("dc:hash", mapping={"name": "Jörg", blob: blob})
        client.hincrby("dc:hash", "moves", 2)
        client.rpush("dc:list", "b", "a", "b")
        client.sadd("dc:set", "x", "y")
        client.zadd("dc:due", {"a": 1798180000.123456, "never": float("inf")})
    with opened(embedded) as (_, client):
        assert client.mget(b"dc:\xff", "dc:empty") == [blob, b""]
        assert abs(client.pttl(b"dc:\xff") + time.time() * 1000 - later) < 5000
        assert client.ttl("dc:hash") == -1
        assert client.hgetall("dc:hash") == {b"name": "Jörg".encode(), blob: blob, b"moves": b"2"}
        assert client.lrange("dc:list", 0, -1) == [b"b", b"a", b"b"]
        assert client.smembers("dc:set") == {b"x", b"y"}
        assert client.zmscore("dc:due", ["a", "never"]) == [1798180000.123456, float("inf")]


def test_what_was_saved_survives_a_kill(embedded, tmp_path):
    script = """
import os, signal
from service.channels.registry import Settings
from service.store.connection import open_backend
with open_backend(Settings()) as backend:
    client = backend.connect(1)
    client.set("dc:dice", "54")
    backend.save()
    if backend.kind == "private":
        print(client.info()["process_id"], flush=True)
    os.kill(os.getpid(), signal.SIGKILL)
"""
    crashed = run_forked(script, tmp_path, DICECUP_DATA_DIR=str(embedded.data_dir))
    assert crashed.returncode == -signal.SIGKILL, crashed.stderr
    with opened(embedded) as (backend, client):
        assert client.get("dc:dice") == b"54"
        if backend.kind == "private":
            assert client.info()["process_id"] == int(crashed.stdout)
    assert not (embedded.data_dir / "redis" / "redis.sock").exists()


def test_a_second_copy_is_refused_and_the_first_goes_on(embedded):
    with opened(embedded) as (_, client):
        assert "Another dicecup is using" in refusal(embedded)
        assert client.ping()


def test_a_visitor_may_change_a_folder_that_is_not_in_use(embedded):
    with opened(embedded, visiting=True) as (backend, client):
        assert not backend.read_only
        client.set("dc:a", 1)
    with opened(embedded) as (_, client):
        assert client.get("dc:a") == b"1"
    assert embedded.data_dir.stat().st_mode & 0o077 == 0


def test_a_data_folder_that_is_a_file_is_refused(inprocess):
    inprocess.data_dir.write_text("notes")
    assert "it is a file" in refusal(inprocess)


def test_a_folder_keeps_the_form_it_began_with(private, tmp_path, monkeypatch):
    other = Settings(data_dir=tmp_path / "other")
    with open_backend(private) as backend:
        assert backend.kind == "private"
    with monkeypatch.context() as patch:
        patch.setenv("PATH", "")
        assert "was made with Redis" in refusal(private)
        with open_backend(other) as backend:
            assert "a few groups" in backend.description
    with open_backend(other) as backend:
        assert backend.kind == "inprocess"


def test_a_private_redis_is_restarted_with_its_data_however_long_the_path(private):
    deep = Settings(data_dir=private.data_dir / ("wü rfel" * 20))
    with opened(deep) as (_, client):
        assert client.config_get("appendfsync", "port") == {"appendfsync": "always", "port": "0"}
        client.set("dc:dice", "54")
        first = client.info()["process_id"]
        os.kill(first, signal.SIGKILL)
        eventually(lambda: client.info()["process_id"] != first)
        second = client.info()["process_id"]
        assert eventually(lambda: client.get("dc:dice")) == b"54"
        with opened(deep, visiting=True) as (visitor, visitors_client):
            assert not visitor.read_only
            visitors_client.set("dc:dice", "61")
        assert (client.get("dc:dice"), client.info()["process_id"]) == (b"61", second)
    with pytest.raises(ProcessLookupError):
        os.kill(second, 0)


def test_a_damaged_append_only_file_is_refused_and_kept(private):
    with opened(private) as (_, client):
        client.set("dc:a", 1)
    file = next(file for file in private.data_dir.rglob("*.aof") if b"dc:a" in file.read_bytes())
    damaged = file.read_bytes().replace(b"*3", b"?3")
    file.write_bytes(damaged)
    assert "Bad file format" in refusal(private)
    for manifest in private.data_dir.rglob("*.manifest"):
        manifest.unlink()
        assert "manifest is missing" in refusal(private)
    assert file.read_bytes() == damaged


def test_a_throwaway_store_is_shared_by_its_clients_alone():
    with throwaway_backend() as one, throwaway_backend() as other:
        one.connect(1).set("dc:a", 1)
        one.save()
        assert (one.connect(1).get("dc:a"), other.connect(1).get("dc:a")) == (b"1", None)


def test_callers_share_the_connections_they_were_given(redis_url):
    settings = Settings(redis_url=redis_url + "?max_connections=50&decode_responses=true")
    with opened(settings) as (backend, client), ThreadPoolExecutor(12) as threads:
        list(threads.map(lambda _: client.blpop("nothing", 0.01), range(12)))
        assert len(client.client_list()) <= 4
        assert client.echo("a") == b"a"
        assert backend.connect(1).connection_pool is not client.connection_pool


def test_a_command_that_may_have_run_is_not_repeated(redis_url):
    with opened(Settings(redis_url=redis_url + "?socket_timeout=0.3&retry_on_timeout=true")) as (_, client):
        before = client.client_id()
        with pytest.raises(redis.TimeoutError):
            client.blpop("nothing", 0)
        # A retry would have used up a connection of its own.
        assert client.client_id() == before + 1


def test_a_connection_that_died_while_idle_is_replaced(redis_url):
    with opened(Settings(redis_url=redis_url)) as (backend, client):
        backend.connect(1).client_kill_filter(_id=client.client_id())
        assert client.incr("dc:a") == 1

        # A router that has forgotten the connection says nothing until we write to it.
        connection = client.connection_pool.get_connection()
        connection._sock.close()
        ours, router = socket.socketpair()
        connection._sock = ours
        connection._parser.on_connect(connection)
        connection.next_health_check = 0
        client.connection_pool.release(connection)
        threading.Thread(target=lambda: (router.recv(99), router.close()), daemon=True).start()
        assert client.incr("dc:a") == 2


def test_a_self_signed_certificate_is_accepted_only_on_this_machine_or_heroku(tmp_path, monkeypatch):
    self_signed(tmp_path)
    port = free_port()
    tls = f"--tls-port {port} --tls-cert-file cert --tls-key-file key --tls-auth-clients no"
    with running_redis(tmp_path, *tls.split(), "--requirepass", "hunter2") as plain_url:
        # Its first answer, though a refusal, shows that both ports are open.
        assert "refused the user name or password" in refusal(Settings(redis_url=plain_url))
        url = f"rediss://:hunter2@127.0.0.1:{port}"
        for query in ("", f"?ssl_ca_certs={tmp_path / 'cert'}"):
            with opened(Settings(redis_url=url + query)) as (backend, client):
                assert client.ping()
                assert backend.description == f"Redis at 127.0.0.1:{port} over TLS"
        assert "CERTIFICATE_VERIFY_FAILED" in refusal(Settings(redis_url=url + "?ssl_cert_reqs=required"))
        assert "password" in refusal(Settings(redis_url=url.replace("hunter2", "wrong")))

        elsewhere = url.replace("127.0.0.1", "127.1")  # The same server, by a name that is not exempt.
        assert "ssl_ca_certs=FILE" in refusal(Settings(redis_url=elsewhere))
        with opened(Settings(redis_url=elsewhere + "?ssl_cert_reqs=none")) as (_, client):
            assert client.ping()
        monkeypatch.setenv("DYNO", "web.1")
        with opened(Settings(redis_url=elsewhere)) as (_, client):
            assert client.ping()


@pytest.mark.parametrize(("query", "complaint"), [("", "cannot be used"), ("?colour=red", "colour")])
def test_a_redis_url_that_does_not_work_is_named_without_its_password(tmp_path, query, complaint):
    message = refusal(Settings(redis_url=f"unix://:hunter2@{tmp_path}/none{query}"))
    assert "REDIS_URL" in message
    assert complaint in message
    assert "hunter2" not in message
