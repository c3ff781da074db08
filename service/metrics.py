"""Counters live in the store, so that any web process can report for all the workers."""

from bisect import bisect_left
from collections import Counter

BOUNDS = (0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1.0, 2.5, 5.0, 10.0, 30.0, 60.0, float("inf"))


class Counts(Counter[str]):
    """What a worker has counted since it last added to the store."""

    def observe(self, histogram: str, seconds: float) -> None:
        self[f"{histogram}:{bisect_left(BOUNDS, seconds)}"] += 1
        self[f"{histogram}:micros"] += max(0, round(seconds * 1e6))
