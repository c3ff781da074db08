"""RQ used the stock way, one job for each piece of work, as the baselines need it."""

import signal
from collections.abc import Callable, Iterable
from functools import cache

import redis
from rq import Queue
from rq.serializers import JSONSerializer
from rq.worker import BaseWorker

from service.channels.registry import Settings
from service.store.connection import open_backend
from service.wiring import Service


@cache
def service_at(redis_url: str) -> Service:
    """Made once, so that no job pays for setting it up."""
    settings = Settings(_env_file=None, redis_url=redis_url, rate_limits=False)
    with open_backend(settings) as backend:
        return Service(settings, backend)


def stock_jobs(
    kind: type[BaseWorker], redis_url: str, job: Callable[..., None], arguments: Iterable[tuple]
) -> Callable[[], None]:
    """Enqueues the jobs, and returns what runs them at RQ's fastest: no result kept, and nothing logged."""
    connection = redis.Redis.from_url(redis_url)
    queue = Queue("stock", connection=connection, serializer=JSONSerializer)
    for each in arguments:
        queue.enqueue(job, *each, result_ttl=0)
    # Its command channel would add a wait to the end of every run.
    quiet_kind = type(kind.__name__, (kind,), {"subscribe": lambda _: None})
    worker = quiet_kind([queue], connection=connection, serializer=JSONSerializer)

    def work() -> None:
        handlers = {number: signal.getsignal(number) for number in (signal.SIGINT, signal.SIGTERM)}
        with connection:
            worker.work(burst=True, logging_level="WARNING")
        for number, handler in handlers.items():
            signal.signal(number, handler)

    return work
