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
        last = self._redis.hget(keys.PULSE, role)
        return last is not None and self._clock() - float(last) <= OUTAGE_GAP

    def claim(self, duty: str, owner: str) -> bool:
        """Take or keep a duty that only one process may have. It lapses unless claimed every few seconds."""
        key, lapses = keys.DUTY + duty, int(OUTAGE_GAP)
        self._redis.set(key, owner, nx=True, ex=lapses)
        return self._redis.get(key) == owner.encode() and bool(self._redis.expire(key, lapses))

    def queues_with_work(self, lanes: Iterable[str]) -> list[QueueName]:
        due = self._scripts.run("due", now=self._clock(), gap=OUTAGE_GAP, lanes=list(lanes))
        return [name.decode() for name in due]

    def wait_for_bell(self, queue: QueueName, seconds: float) -> None:
        self._redis.blpop([keys.BELL + queue], max(0.01, seconds))

    def leave(self, queue: QueueName) -> bool:
        """Tell those who ring that this job is ending. False if someone has just rung."""
        return bool(self._scripts.run("leave", queue=queue))
