"""How much the service was used on each of the last days (UTC)."""

import hashlib
from collections import Counter
from collections.abc import Iterable, Mapping
from datetime import date, timedelta

import redis

from service.store import keys
from service.store.scripts import Scripts
from service.table.options import DAY

DAYS = 30
COLUMNS = ("games", "players", "messages", "sms_segments")


def add_counts(scripts: Scripts, now: float, amounts: Mapping[str, float], players: Iterable[str]) -> None:
    day = int(now // DAY)
    scripts.run(
        "count",
        day=str(day),
        amounts=[(name, str(amount)) for name, amount in amounts.items()],
        used=[(name, amounts[name]) for name in COLUMNS if name in amounts],
        # Short enough that many phone numbers share each digest, and different each day.
        players=[hashlib.sha256(f"{day} {player}".encode()).hexdigest()[:8] for player in players],
        kept=str((DAYS + 1) * DAY),
        players_kept=str(DAY),
    )


def usage_by_day(client: redis.Redis, now: float) -> dict[date, Counter[str]]:
    """Each day's counts, the oldest day first."""
    today = int(now // DAY)
    days = range(today - DAYS + 1, today + 1)
    with client.pipeline() as pipe:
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
