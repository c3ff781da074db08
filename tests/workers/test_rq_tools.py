"""RQ's own worker and shutdown command, as real processes on a real Redis."""

import subprocess
import time
from pathlib import Path

import pytest
from rq.command import send_shutdown_command

from service.channels.registry import Settings
from service.chat.messages import Post
from service.store.connection import open_backend
from service.store.outboxes import queueing
from service.wiring import Service
from tests.support.cluster import DICECUP, Cluster
from tests.support.forked import Forked
from tests.support.redis_server import RedisServer
from tests.support.rig import Rig
from tests.support.waiting import until
from workers import jobs
from workers.advancer import Advancer
from workers.runner import Progress

RQ = str(Path(DICECUP).with_name("rq"))


def test_the_shutdown_command_ends_a_worker_process_even_after_redis_restarted(tmp_path):
    with RedisServer(tmp_path) as server, Cluster(tmp_path, REDIS_URL=server.url) as cluster:

        def listening():
            names = [channel.decode().split(":")[-1] for channel in server.client.pubsub_channels("rq:*")]
            return len(names) == 2 and names

        worker = cluster.spawn("worker")
        until(listening, explain=cluster.logs)
        server.kill()
        server.start()
        server.client.connection_pool.disconnect()

        def has_obeyed():
            """An RQ worker whose job failed with Redis may be about to be replaced, under a new name."""
            for name in (listening() or [])[:1]:
                send_shutdown_command(server.client, name)
            return worker.poll() is not None

        until(has_obeyed, explain=cluster.logs)
        assert worker.poll() == 0
        assert 'event="worker stopped"' in cluster.logs()


@pytest.fixture
def webhook_only(redis_url):
    """Input is stored and its job enqueued, for another process to do."""
    with Rig(redis_url, now=time.time()) as rig:
        rig.is_working = False
        yield rig


def start_rq(words, cluster):
    """`rq.Worker` would import the service anew for every job, so only the other kind starts from nothing."""
    log = cluster.folder / "rq.log"
    if "rq.Worker" in words:
        return Forked(f"from rq.cli import main; main({words!r})", cluster.env, cluster.folder, log, log)
    with log.open("w") as file:
        return subprocess.Popen([RQ, *words], env=cluster.env, cwd=cluster.folder, stdout=file, stderr=file)


@pytest.mark.parametrize("kind", ["rq.Worker", "rq.SimpleWorker"])
def test_a_plain_worker_does_the_jobs_and_sends_what_was_paced_or_refused(
    tmp_path, redis_url, webhook_only, kind
):
    telegram = webhook_only.telegram
    anna = telegram.user("Anna")
    anna.start()
    anna.say("/mia")
    telegram.fail_next("sendMessage", status=500)
    (tmp_path / ".env").write_text(f"REDIS_URL={redis_url}\n")
    command = f"worker --url {redis_url} --worker-class {kind} --serializer json advance deliver"
    client = webhook_only.store.redis

    def is_done():
        return anna.chat.bot_messages and not client.keys("rq:job:*")

    # Not `--burst`: RQ can take a minute to end its own subscription.
    with Cluster(tmp_path, telegram) as cluster:
        cluster.processes.append(start_rq(command.split(), cluster))
        until(is_done, explain=cluster.logs)
    logged = cluster.logs()
    assert 'event="send failed"' in logged and "Traceback" not in logged and telegram.token not in logged
    welcome, *_, lobby = anna.chat.bot_messages
    code = webhook_only.table().code
    assert code in lobby.text and code not in welcome.text
    assert not client.keys("dc:outbox:*")


@pytest.fixture
def service(redis_url, monkeypatch):
    """The jobs run in this process, with no runner on their thread."""
    settings = Settings(_env_file=None, redis_url=redis_url)
    monkeypatch.setattr(jobs, "load_settings", lambda: settings)
    monkeypatch.setattr(jobs, "set_up_logging", lambda _: None)
    with open_backend(settings) as backend:
        yield Service(settings, backend)


def queue_message(service, due_in):
    for command in queueing([Post(to="web:1", text=["hello"])], time.time() + due_in, is_awaited=False):
        service.store.redis.execute_command(*command)


def is_waiting(service):
    return service.store.outboxes.latest("web:1") is not None


@pytest.mark.parametrize(("due_in", "goes_on"), [(15, True), (3600, False)])
def test_a_plain_job_makes_way_for_input_and_follows_up_only_a_message_due_soon(service, due_in, goes_on):
    queue_message(service, due_in)
    service.queues.wake("advance")
    jobs.run_job("deliver")
    assert is_waiting(service) and service.queues.has_job("deliver") == goes_on


def test_endless_input_does_not_keep_a_plain_worker_from_sending(service, monkeypatch):
    monkeypatch.setattr(Advancer, "step", lambda _: Progress(is_busy=True, wait=0))
    monkeypatch.setattr(jobs, "_LONGEST_JOB", 0.3)
    queue_message(service, due_in=0)
    jobs.run_job("advance")
    assert not is_waiting(service) and service.queues.has_job("advance")
