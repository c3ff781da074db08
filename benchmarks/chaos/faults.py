"""What goes wrong: a Telegram that fails now and then, killed processes and a full Redis."""

import time
from collections import Counter, defaultdict
from random import Random

from benchmarks.chaos.evidence import Strike
from tests.support.cluster import Cluster
from tests.support.fakes.base import Hang
from tests.support.fakes.telegram import FakeTelegram
from tests.support.redis_server import RedisServer

FULL = ()
STRIKES = (
    ("web", "worker 1", "worker 2", "redis"),
    FULL,
    ("worker 1",),
    ("redis",),
    ("web",),
    ("worker 1", "worker 2"),
    ("worker 2", "redis"),
    ("web", "worker 2"),
    ("web", "redis"),
    ("worker 1", "worker 2", "redis"),
)
LONG_HANG = 12.0
"""Longer than the client waits, and than a lease lasts."""

_SENDS = ("sendMessage", "editMessageText", "deleteMessage", "answerCallbackQuery")


class FlakyTelegram:
    def __init__(self, telegram: FakeTelegram, chance: Random, long_hangs: bool) -> None:
        self._telegram, self._chance, self._long_hangs = telegram, chance, long_hangs
        self._considered, self._repeats = 0, Random(chance.random())
        self.counts: Counter[str] = Counter()
        self.hangs: dict[int, list[tuple[float, float]]] = defaultdict(list)
        telegram.fault = self._fault

    def _fault(self, method: str, params: dict) -> int | Hang | None:
        luck = self._chance.random()
        if method not in _SENDS or luck >= 0.025:
            return None
        if luck < 0.02:
            status = 429 if luck < 0.01 else 500
            self.counts[f"{status}s"] += 1
            return status
        seconds = LONG_HANG if self._long_hangs and luck < 0.0205 else self._chance.uniform(0.2, 1.5)
        self.counts["long hangs" if seconds == LONG_HANG else "short hangs"] += 1
        self.hangs[params.get("chat_id")].append((time.time(), time.time() + seconds))
        return Hang(seconds, applied=self._chance.random() < 0.5)

    def repeat_webhooks(self) -> None:
        """One for about every ten updates: either the update itself, or any from before."""
        updates = self._telegram.updates
        for number in range(self._considered, len(updates)):
            self._considered = number + 1
            if self._repeats.random() < 0.1:
                self.counts["repeated webhooks"] += 1
                self._telegram.redeliver(
                    updates[self._repeats.choice((number, self._repeats.randint(0, number)))]
                )


class Site:
    """A web process and two workers on one Redis. Like a platform, it restarts whatever has ended."""

    def __init__(self, cluster: Cluster, redis: RedisServer, chance: Random) -> None:
        self._cluster, self._redis, self._chance = cluster, redis, chance
        names = ("web", "worker 1", "worker 2")
        self._processes = dict(zip(names, cluster.start(*(name.split()[0] for name in names)), strict=True))
        self.counts: Counter[str] = Counter()

    @property
    def kills(self) -> int:
        return sum(count for name, count in self.counts.items() if name.startswith("kill"))

    def strike(self, victims: tuple[str, ...]) -> Strike:
        if victims == FULL:
            return self._fill_redis()
        strike = Strike(" + ".join(name.split()[0] for name in victims), time.time())
        processes = [(self._processes | {"redis": self._redis.process})[name] for name in victims]
        for name, process in zip(victims, processes, strict=True):
            process.kill()
            self.counts[f"kill -9 {name.split()[0]}"] += 1
        for process in processes:
            process.wait()
        time.sleep(self._chance.uniform(0, 0.5))
        if "redis" in victims:
            self._redis.start()
        for name in self._processes.keys() & victims:
            self._processes[name] = self._cluster.spawn(name.split()[0])
        return strike

    def restart_fallen(self) -> None:
        for name, process in self._processes.items():
            if process.poll() is not None:
                self.counts["processes that ended by themselves"] += 1
                self._processes[name] = self._cluster.spawn(name.split()[0])

    def _fill_redis(self) -> Strike:
        """Either far over its limit, or right at it, where some writes pass and others do not."""
        client = self._redis.client
        client.config_resetstat()
        client.config_set("maxmemory", self._chance.choice((1, self._redis.memory() - 50_000)))
        time.sleep(self._chance.uniform(1, 3))
        client.config_set("maxmemory", 1)
        time.sleep(self._chance.uniform(1, 2))
        client.config_set("maxmemory", 0)
        self.counts["times Redis was full"] += 1
        self.counts["writes it refused"] += client.info("errorstats").get("errorstat_OOM", {}).get("count", 0)
        return Strike("a full Redis", time.time())
