"""Heartbeats, the outages that they reveal, and how jobs are woken."""

import math
import secrets
from collections.abc import Callable, Collection, Iterable
from typing import Literal, NamedTuple, cast

import redis

from service.store import keys
from service.store.backend import Backend
from service.store.outages import OUTAGE_GAP
from service.store.rollbacks import Rollbacks
from service.store.scripts import SHORTEST_WAIT, Scripts

OUTAGES_KEPT_FOR = 30 * 24 * 3600
"""Longer than any table's timer, so each table gets an outage's time back before it is forgotten."""
REDRAWS_A_TICK = 200
_LONGEST_REASON = 200
_STORE_NAME, _STORE_NAME_KEPT = keys.CLAIM + "name", 120

Role = Literal["web", "worker"]
QueueName = Literal["advance", "deliver"]


class CutOff(NamedTuple):
    since: float
    reason: str


class Heartbeat:
    def __init__(
        self,
        backend: Backend,
        client: redis.Redis,
        scripts: Scripts,
        clock: Callable[[], float],
        rollbacks: Rollbacks,
    ) -> None:
        self._backend, self._redis, self._scripts, self._clock = backend, client, scripts, clock
        self._rollbacks = rollbacks

    def beat(self, role: Role) -> None:
        """Note that a role is alive. An unwritable store refuses this as it does input: that is an outage."""
        self._backend.save()
        self._rollbacks.run_checked(
            "beat", may_begin=True, role=role, now=self._clock(), gap=OUTAGE_GAP, kept_for=OUTAGES_KEPT_FOR
        )

    def check_writable(self) -> None:
        """Try a write, and raise the error that storing an input would."""
        self._redis.set(keys.CLAIM + "probe", 1, ex=1)
        self._backend.save()

    def name_store(self) -> str:
        """A random name that all processes on this store share. It soon lapses, and is in no export."""
        with self._redis.pipeline() as pipe:
            pipe.set(_STORE_NAME, secrets.token_hex(8), nx=True)
            pipe.expire(_STORE_NAME, _STORE_NAME_KEPT)
            pipe.get(_STORE_NAME)
            name: bytes = pipe.execute()[-1]
        self._backend.save()
        return name.decode()

    def is_store_named(self, name: str) -> bool:
        return self._redis.get(_STORE_NAME) == name.encode()

    def report_cut_off(self, prefix: str, since: float, reason: str) -> None:
        """Note that a channel's players cannot reach us. Repeating it changes only the reason.

        Anyone may read the reason at /healthz, so it names no person and no secret.
        """
        self._scripts.run(
            "cut_off", prefix=prefix, since=since, now=self._clock(), reason=reason[:_LONGEST_REASON]
        )

    def report_reachable(self, prefix: str, until: float = 0) -> None:
        """End any outage of the channel. All that its players sent up to `until` has been stored."""
        self._scripts.run(
            "reachable", prefix=prefix, proven=until, now=self._clock(), kept_for=OUTAGES_KEPT_FOR
        )

    def expect_proof(self, prefixes: Collection[str]) -> None:
        """From now on timeouts wait for these channels' proof, and for no other's."""
        known = {each.decode() for each in cast(list[bytes], self._redis.hkeys(keys.PROVEN))}
        now = self._clock()
        for prefix in known - set(prefixes):
            self._redis.hdel(keys.PROVEN, prefix)
            self.report_reachable(prefix)
        for prefix in set(prefixes) - known:
            self._redis.hsetnx(keys.PROVEN, prefix, f"{now} {now} {now} {now}")

    def proven_until(self, prefix: str) -> float:
        """The channel's latest proof; infinity if none is expected of it."""
        stored = self._redis.hget(keys.PROVEN, prefix)
        return float(stored.split()[0]) if stored else math.inf

    def take_wish_for_proof(self) -> bool:
        """Whether a timeout has waited for proof since this was last asked."""
        return bool(self._redis.delete(keys.PROOF_WANTED))

    def cut_off_channels(self) -> dict[str, CutOff]:
        """The channels' outages that are not over, by channel prefix."""
        stored = cast(dict[bytes, bytes], self._redis.hgetall(keys.CUT_OFF))
        parted = {prefix.decode(): value.decode().split(" ", 1) for prefix, value in stored.items()}
        return {prefix: CutOff(float(since), reason) for prefix, (since, reason) in parted.items()}

    def is_alive(self, role: Role) -> bool:
        last = self._redis.hget(keys.HEARTBEAT, role)
        return last is not None and self._clock() - float(last) <= OUTAGE_GAP

    def claim(self, task: str, owner: str) -> bool:
        """Take or keep a task that only one process may have. It lapses unless claimed every few seconds."""
        key, lapses = keys.CLAIM + task, int(OUTAGE_GAP)
        if self._redis.get(key) == owner.encode():
            return bool(self._redis.expire(key, lapses))
        if self._redis.ttl(key) > lapses:
            self._redis.expire(key, lapses)  # The store's clock has stepped back.
        return bool(self._redis.set(key, owner, nx=True, ex=lapses))

    def queues_with_work(self, lanes: Iterable[str]) -> list[QueueName]:
        due = self._scripts.run(
            "due", now=self._clock(), gap=OUTAGE_GAP, lanes=list(lanes), redraws=REDRAWS_A_TICK
        )
        return [name.decode() for name in due]

    def wait_for_wake_up(self, queue: QueueName, seconds: float) -> None:
        self._redis.blpop([keys.WAKE_UP + queue], max(SHORTEST_WAIT, seconds))

    def end_job(self, queue: QueueName) -> bool:
        """Mark the queue as having no job. Returns False if work has just come, and the job must go on."""
        return bool(self._scripts.run("end_job", queue=queue))
