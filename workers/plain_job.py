"""The jobs on a plain `rq worker`. It serves both queues in turn, so each job does what is due and ends."""

import time

from service.channels.registry import load_settings
from service.config import SettingsError
from service.logs import set_up_logging
from service.store.connection import open_backend
from service.store.heartbeat import QueueName
from service.wiring import EVERYWHERE, Service
from workers.advance import Advancer
from workers.deliver import SendLoop

_LONGEST_JOB = 3.0
_FINISH_SENDS_WITHIN = 60.0
_LOOK_UP_EVERY = 0.1
_WAIT_FOR_MESSAGES_DUE_WITHIN = 20.0
"""Later ones are left to the clock, or a message held for quiet hours would keep jobs running all night."""


def run_plain_job(queue: QueueName) -> None:
    settings = load_settings()
    if not settings.redis_url:
        raise SettingsError("REDIS_URL must be set for `rq worker`, to the Redis that it takes jobs from.")
    set_up_logging(settings)
    with open_backend(settings) as backend:
        service = Service(settings, backend, EVERYWHERE)
        with service.store.redis:
            service.store.directory.mark_format()
            # RQ always prefers its first queue, so an `advance` job that leaves a backlog must send too.
            if queue == "deliver" or not _advance(service):
                _deliver(service)


def _advance(service: Service) -> bool:
    """Whether it got through all that was due."""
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
