"""Running a job: in one of our workers, or on a plain `rq worker`."""

import time

from service.channels.registry import load_settings
from service.config import SettingsError
from service.logs import set_up_logging
from service.store.connection import open_backend
from service.store.heartbeat import QueueName
from service.wiring import EVERYWHERE, Service
from workers.advancer import Advancer
from workers.runner import bound_runner
from workers.send_loop import SendLoop

_LONGEST_JOB = 3.0
_FINISH_SENDS_WITHIN = 60.0
_LOOK_UP_EVERY = 0.1
_WAIT_FOR_MESSAGES_DUE_WITHIN = 20.0
"""Later ones are left to the clock, or a message held for quiet hours would keep jobs running all night."""


def run_job(queue: QueueName) -> None:
    if runner := bound_runner():
        runner.work()
    else:
        _run_plain_job(queue)


def _run_plain_job(queue: QueueName) -> None:
    """A plain `rq worker` serves both queues in turn, so there a job does what is due and ends."""
    settings = load_settings()
    if not settings.redis_url:
        raise SettingsError("REDIS_URL must be set for `rq worker`, to the Redis that it takes jobs from.")
    set_up_logging(settings)
    with open_backend(settings) as backend:
        service = Service(settings, backend, EVERYWHERE)
        with service.store.redis:
            service.upgrade_store()
            # RQ always prefers its first queue, so an `advance` job that leaves a backlog must send too.
            if queue == "deliver" or not _advance(service):
                _deliver(service)


def _advance(service: Service) -> bool:
    """Advance tables for a few seconds, and return whether all that was due is done."""
    advancer, deadline = Advancer(service), time.monotonic() + _LONGEST_JOB
    while time.monotonic() < deadline:
        if not advancer.step().is_busy and service.store.heartbeat.end_job("advance"):
            return True
    service.queues.wake("advance")
    return False


def _deliver(service: Service) -> None:
    send_loop, heartbeat = SendLoop(service), service.store.heartbeat
    deadline, wait = time.monotonic() + _LONGEST_JOB, 0.0
    try:
        while time.monotonic() < deadline:
            progress = send_loop.step(wait)
            if not progress.is_busy:
                if progress.wait > _WAIT_FOR_MESSAGES_DUE_WITHIN and heartbeat.end_job("deliver"):
                    return
                if service.queues.has_job("advance"):
                    break
            wait = min(progress.wait, _LOOK_UP_EVERY)
    finally:
        send_loop.close(_FINISH_SENDS_WITHIN)
    service.queues.wake("deliver")
