"""The processor time that a running service uses, by process."""

import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from subprocess import Popen

from benchmarks.figures import Figure, ratio_at_most

_IDLE_SECONDS = 5


class Usage:
    """Adds up what web, worker and Redis use while `counting`, beyond what they use when idle."""

    def __init__(self, processes: Sequence[Popen]) -> None:
        self._processes, self._used, self._seconds = processes, [0.0] * len(processes), 0.0

    def so_far(self) -> list[float]:
        # Linux's name for the CPU clock of another process, as clock_getcpuclockid(3) makes it.
        return [time.clock_gettime(~process.pid << 3 | 2) for process in self._processes]

    @contextmanager
    def counting(self) -> Iterator[None]:
        before, began = self.so_far(), time.monotonic()
        yield
        self._used = [u + now - b for u, now, b in zip(self._used, self.so_far(), before, strict=True)]
        self._seconds += time.monotonic() - began

    def beyond_idling(self) -> list[float]:
        """Call it once the service is idle. It takes a few seconds."""
        before = self.so_far()
        time.sleep(_IDLE_SECONDS)
        idle = [(now - b) / _IDLE_SECONDS for now, b in zip(self.so_far(), before, strict=True)]
        return [used - rate * self._seconds for used, rate in zip(self._used, idle, strict=True)]


def against_the_release(ours: Usage, release: Usage, count: int, most: float) -> list[Figure]:
    """The processor time for each of `count` inputs."""
    now, then = ([1000 * seconds / count for seconds in each.beyond_idling()] for each in (ours, release))
    return [
        Figure("Processor time: web + worker + Redis", _sum_of(now)),
        Figure("The same, release", _sum_of(then)),
        ratio_at_most("Against the release", sum(now) / sum(then), most),
    ]


def _sum_of(milliseconds: Sequence[float]) -> str:
    return f"{' + '.join(f'{each:.1f}' for each in milliseconds)} = {sum(milliseconds):.1f} ms"
