"""A job's life: it does what is due and waits for more, and after a minute it enqueues the next job.

Starting a job costs RQ some 30 Redis commands, and a waiting one is woken by one. So one is always waiting.
"""

import math
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Protocol

from service.store.heartbeat import QueueName
from service.wiring import Service

LONGEST_JOB = 60.0
"""Only between jobs does RQ renew a worker's registration, and see that it has been suspended."""
LONGEST_WAIT = 1.0

_on_this_thread = threading.local()


@dataclass(frozen=True, slots=True)
class Progress:
    is_busy: bool
    wait: float = math.inf
    """Seconds until there will be more to do, unless new work comes first."""


class Task(Protocol):
    def step(self, wait: float = 0) -> Progress:
        """Do some of what is due, after waiting up to that many seconds to be woken."""


@dataclass(frozen=True, slots=True)
class Runner:
    """What a worker's jobs work with. They carry no payload, so they find it on their thread."""

    service: Service
    queue: QueueName
    task: Task
    stop: threading.Event
    ends_when_idle: bool = False
    """For a worker in burst mode, which would otherwise never run out of jobs."""

    @contextmanager
    def bound_to_thread(self) -> Iterator[None]:
        _on_this_thread.runner = self
        try:
            yield
        finally:
            _on_this_thread.runner = None

    def work(self) -> None:
        heartbeat, began, wait = self.service.store.heartbeat, time.monotonic(), 0.0
        while not self.stop.is_set() and time.monotonic() - began < LONGEST_JOB:
            progress = self.task.step(wait)
            if self.ends_when_idle and not progress.is_busy and heartbeat.end_job(self.queue):
                return
            wait = min(progress.wait, LONGEST_WAIT)
        self.service.queues.wake(self.queue)


def bound_runner() -> Runner | None:
    """The runner of the worker on this thread. A plain `rq worker` has none."""
    return getattr(_on_this_thread, "runner", None)
