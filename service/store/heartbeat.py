"""Heartbeats, the outages that they reveal, and how jobs are woken."""

from collections.abc import Callable, Iterable
from typing import Literal

import redis

from service.store import keys
from service.store.scripts import Scripts

OUTAGE_GAP = 5.0
"""Heartbeats come every second; a longer silence than this is an outage."""
OUTAGES_KEPT = 32
OUTAGES_KEPT_FOR = 30 * 24 * 3600

Role = Literal["web", "worker"]
QueueName = Literal["advance", "deliver"]


class Heartbeat:
    def __init__(self, client: redis.Redis, scripts: Scripts, clock: Callable[[], float]) -> None:
        self._redis, self._scripts, self._clock = client, scripts, clock

    def beat(self, role: Role) -> None:
        self._scripts.run(
            "beat",
            role=role,
            now=self._clock(),
            gap=OUTAGE_GAP,
            outages_kept=OUTAGES_KEPT,
            kept_for=str(OUTAGES_KEPT_FOR),
        )

    def is_alive(self, role: Role) -> bool:
        last = self._redis.hget(keys.HEARTBEAT, role)
        return last is not None and self._clock() - float(last) <= OUTAGE_GAP

    def claim(self, task: str, owner: str) -> bool:
        """Take or keep a task that only one process may have. It lapses unless claimed every few seconds."""
        key, lapses = keys.CLAIM + task, int(OUTAGE_GAP)
        self._redis.set(key, owner, nx=True, ex=lapses)
        return self._redis.get(key) == owner.encode() and bool(self._redis.expire(key, lapses))

    def queues_with_work(self, lanes: Iterable[str]) -> list[QueueName]:
        due = self._scripts.run("due", now=self._clock(), gap=OUTAGE_GAP, lanes=list(lanes))
        return [name.decode() for name in due]

    def wait_for_wake_up(self, queue: QueueName, seconds: float) -> None:
        self._redis.blpop([keys.WAKE_UP + queue], max(0.01, seconds))

    def end_job(self, queue: QueueName) -> bool:
        """From now on new work needs a new job. False if some has just come, and this job must go on."""
        return bool(self._scripts.run("end_job", queue=queue))
