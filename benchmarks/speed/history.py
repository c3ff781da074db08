"""What a move costs on the first days of a group's daily games, and a month later.

Four friends play Mia once a day on an injected clock. A move is counted from its inbox to its commit, with
the commands inside scripts. Sending its messages is left out, and so are the metrics, which are saved every
five seconds.
"""

from pathlib import Path
from statistics import median

from benchmarks.figures import Figure, ratio_at_most
from tests.support.circle import FRIENDS, Cost, circle_of_friends
from tests.support.redis_server import RedisServer

DAYS, CIRCLES = 30, 2
COMMANDS = 45
OPTIONS = "mia lives=4 cups=2"


def measure(folder: Path, scale: float) -> list[Figure]:
    """Each day 1 is played straight after a day 30, so that both meet the same load and warm caches."""
    first, last = list[Cost](), list[Cost]()
    with RedisServer(folder) as redis:
        for _ in range(max(1, round(CIRCLES * scale))):
            for days, costs in ((DAYS, last), (1, first)):
                redis.client.flushall()
                with circle_of_friends(redis.url, "2027-01-17", OPTIONS) as circle:
                    for _ in range(days - 1):
                        circle.play_a_day(FRIENDS)
                    costs += circle.play_a_day(FRIENDS)[1]
    new, old = (Cost(*map(median, zip(*costs, strict=True))) for costs in (first, last))
    return [
        *_described(f"Day 1, p50 of {len(first)} moves", new),
        *_described(f"Day {DAYS}, p50 of {len(last)} moves", old),
        Figure(
            "Redis commands a move", f"{old.commands:.0f}", f"at most {COMMANDS}", old.commands <= COMMANDS
        ),
        ratio_at_most(f"Time, day {DAYS} against day 1", old.seconds / new.seconds, 1.5),
        ratio_at_most(f"Commands, day {DAYS} against day 1", old.commands / new.commands, 1.2),
    ]


def _described(what: str, cost: Cost) -> list[Figure]:
    return [
        Figure(f"{what}: time", f"{cost.seconds * 1000:.1f} ms"),
        Figure(f"{what}: read from Redis", f"{cost.bytes_read / 1000:.1f} KB"),
        Figure(f"{what}: Redis commands", f"{cost.commands:.0f}"),
    ]
