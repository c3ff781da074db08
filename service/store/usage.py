"""How much the service is used: the counters behind `/metrics`, and each of the last days (UTC)."""

import hashlib
from collections import Counter
from collections.abc import Iterable, Mapping
from datetime import date, timedelta

import redis

from service.store import keys
from service.store.codec import decoded
from service.store.scripts import Scripts
from service.table.options import DAY

DAYS = 30
COLUMNS = ("games", "players", "messages", "sms_segments")


class Usage:
    def __init__(self, client: redis.Redis, scripts: Scripts) -> None:
        self._redis, self._scripts = client, scripts

    def counters(self) -> dict[str, float]:
        return {decoded(name): float(value) for name, value in self._redis.hgetall(keys.METRICS).items()}

    def backlog(self, lanes: Iterable[str]) -> dict[str, int]:
        """How many inboxes hold input, and how many chats of each lane hold messages."""
        waiting = {"inboxes": keys.READY, **{lane: keys.LANE + lane for lane in lanes}}
        return {name: self._redis.zcard(key) for name, key in waiting.items()}

    def add(self, amounts: Mapping[str, float], players: Iterable[str], now: float) -> None:
        """Add to the counters and to the day's usage, in one round trip."""
        day = int(now // DAY)
        self._scripts.run(
            "count",
            day=str(day),
            amounts=[(name, str(amount)) for name, amount in amounts.items()],
            used=[(name, amounts[name]) for name in COLUMNS if name in amounts],
            # Short enough that many phone numbers share each digest, and different each day.
            players=[hashlib.sha256(f"{day} {player}".encode()).hexdigest()[:8] for player in players],
            kept=str((DAYS + 1) * DAY),
            players_kept=str(DAY),
        )

    def by_day(self, now: float) -> dict[date, Counter[str]]:
        """Each day's counts, the oldest day first."""
        today = int(now // DAY)
        days = range(today - DAYS + 1, today + 1)
        with self._redis.pipeline() as pipe:
            for key in (keys.METRICS, *(f"{keys.USAGE}{day}" for day in days)):
                pipe.hgetall(key)
            metrics, *stored = (
                Counter({name.decode(): int(float(value)) for name, value in fields.items()})
                for fields in pipe.execute()
            )
        used = dict(zip(days, stored, strict=True))
        if metrics["usage:day"] in used:
            # Add the messages sent since the last count, as count.lua will at the next.
            sent = sum(amount for name, amount in metrics.items() if name.startswith("messages:"))
            used[metrics["usage:day"]]["messages"] += max(0, sent - metrics["usage:messages"])
        return {date(1970, 1, 1) + timedelta(day): counts for day, counts in used.items()}
