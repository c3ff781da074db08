"""A job's life: it works while there is work, waits a little in case more comes, and then ends."""

import math
import threading
import time
from dataclasses import dataclass
from typing import Protocol

from service.store.heartbeat import QueueName
from service.wiring import Service

IDLE_WAIT = 10.0
"""Starting a job costs RQ some 30 Redis commands; a waiting job is woken by one."""
LONGEST_JOB = 60.0
LONGEST_WAIT = 1.0

_on_this_thread = threading.local()


@dataclass(frozen=True, slots=True)
class Progress:
    is_busy: bool
    wait: float = math.inf
    """Seconds until there will be more to do, unless new work comes first."""


class Task(Protocol):
    def step(self) -> Progress: ...


@dataclass(frozen=True, slots=True)
class Runner:
    """What a worker's jobs work with. They carry no payload, so they find it on their thread."""

    service: Service
    queue: QueueName
    task: Task
    stop: threading.Event
    idle_wait: float = IDLE_WAIT

    def bind_to_thread(self) -> None:
        _on_this_thread.runner = self

    def work(self) -> None:
        heartbeat = self.service.store.heartbeat
        began = last_busy = time.monotonic()
        while not self.stop.is_set() and time.monotonic() - began < LONGEST_JOB:
            progress = self.task.step()
            if progress.is_busy:
                last_busy = time.monotonic()
            elif time.monotonic() - last_busy >= self.idle_wait and heartbeat.end_job(self.queue):
                return
            if progress.wait > 0:
                heartbeat.wait_for_wake_up(self.queue, min(progress.wait, LONGEST_WAIT))
        self.service.queues.wake(self.queue)


def run_job(queue: QueueName) -> None:
    if runner := getattr(_on_this_thread, "runner", None):
        runner.work()
    else:
        from workers.plain_job import run_plain_job  # Late, as it imports the jobs, which import this.

        run_plain_job(queue)
