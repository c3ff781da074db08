"""Connections that make no whole request must not use up the web process's file descriptors."""

import asyncio
import resource
import socket
import threading
from contextlib import ExitStack

from starlette.responses import PlainTextResponse

from tests.support.cluster import Cluster
from tests.support.forked import Forked, dicecup_script, run_forked
from tests.support.waiting import until
from workers.cli.http_server import REQUEST_WITHIN, HttpServer

REQUEST = b"GET / HTTP/1.1\r\nHost: x\r\n\r\n"
HALF_A_BODY = b"POST / HTTP/1.1\r\nHost: x\r\nContent-Length: 9\r\n\r\nhalf"


def test_a_connection_is_closed_unless_its_request_comes_whole(monkeypatch):
    # What each client sends at once, and what it sends after an answer.
    stalling = [(b"", None), (REQUEST[:10], None), (REQUEST, REQUEST[:10]), (REQUEST, b"\r\n" + REQUEST[:1])]
    stalling += [(REQUEST + REQUEST[:10], b""), (HALF_A_BODY, b"more"), (REQUEST, HALF_A_BODY)]

    async def connect(address, first, then):
        reader, writer = await asyncio.open_connection(*address)
        writer.write(first)
        if then is not None:
            await reader.readuntil(b"hello")
            writer.write(then)
        return reader, writer

    async def run(listener):
        server, loop = HttpServer(PlainTextResponse("hello"), threading.Event()), asyncio.get_running_loop()
        server.config.load()
        server.lifespan = server.config.lifespan_class(server.config)
        await server.startup([listener])
        clients = [await connect(listener.getsockname(), *each) for each in (*stalling, (REQUEST, b""))]
        monkeypatch.setattr(loop, "time", lambda now=loop.time: now() + REQUEST_WITHIN + 1)
        for reader, _ in clients[:-1]:
            await asyncio.wait_for(reader.read(), 10)
        reader, writer = clients[-1]
        writer.write(REQUEST)
        assert (await reader.readuntil(b"hello")).startswith(b"HTTP/1.1 200")
        for _, writer in clients:
            writer.close()
        server.servers[0].close()

    with socket.create_server(("127.0.0.1", 0)) as listener:
        asyncio.run(run(listener))


def test_more_silent_connections_than_descriptors_cost_one_log_line(tmp_path, redis_url):
    script = f"""
import resource, workers.cli.http_server
resource.setrlimit({resource.RLIMIT_NOFILE}, (256, 256))
workers.cli.http_server.REQUEST_WITHIN = 1.5
{dicecup_script("serve")}"""
    with Cluster(tmp_path, REDIS_URL=redis_url) as cluster, ExitStack() as silent:
        log = tmp_path / "serve.log"
        cluster.processes.append(Forked(script, cluster.env, tmp_path, log, log))
        until(cluster.is_healthy, explain=cluster.logs)
        for _ in range(270):
            silent.enter_context(socket.create_connection(("127.0.0.1", cluster.port)))
        until(cluster.is_healthy, explain=cluster.logs)
        assert cluster.logs().count("too many open connections") == 1 and "Traceback" not in cluster.logs()


def test_a_scripts_first_run_needs_no_descriptor(tmp_path, redis_url):
    script = f"""
import redis, resource
from service.store.scripts import Scripts
client = redis.Redis.from_url({redis_url!r})
client.ping()
resource.setrlimit(resource.RLIMIT_NOFILE, (3, 3))  # The standard streams take them all.
print(Scripts(client).run("end_job", queue="advance"))"""
    ran = run_forked(script, tmp_path)
    assert (ran.returncode, ran.stdout, ran.stderr) == (0, "1\n", "")
