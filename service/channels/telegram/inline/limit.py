"""A limit on requests that store nothing, so it is counted in this process and not in the store."""

from collections import Counter
from collections.abc import Callable


class MinuteLimit:
    def __init__(self, most: int, clock: Callable[[], float]) -> None:
        self._most, self._clock = most, clock
        self._minute, self._counts = 0.0, Counter[object]()

    def allows(self, who: object) -> bool:
        """Count one more for `who` in this minute of the clock."""
        if (minute := self._clock() // 60) != self._minute:
            self._minute, self._counts = minute, Counter()
        self._counts[who] += 1
        return self._counts[who] <= self._most
