"""A measured figure, and whether it meets its target."""

import math
from collections.abc import Sequence
from typing import NamedTuple


class Figure(NamedTuple):
    what: str
    value: str
    target: str = ""
    is_met: bool = True

    def __str__(self) -> str:
        verdict = f"{'ok' if self.is_met else 'MISSED'}: {self.target}" if self.target else ""
        return f"  {self.what:<52} {self.value:>16}  {verdict}".rstrip()


def ratio_at_least(what: str, ratio: float, least: float) -> Figure:
    return Figure(what, f"{ratio:.2f}x", f"at least {least}x", ratio >= least)


def ratio_at_most(what: str, ratio: float, most: float) -> Figure:
    return Figure(what, f"{ratio:.2f}x", f"at most {most}x", ratio <= most)


def none_of(what: str, count: int) -> Figure:
    return Figure(what, f"{count:,}", "none", count == 0)


def percentile(values: Sequence[float], share: float) -> float:
    """By nearest rank, so it is always one of the values."""
    return sorted(values)[math.ceil(share * len(values)) - 1]


def latencies(what: str, seconds: Sequence[float]) -> Figure:
    median, tail = (1000 * percentile(seconds, share) for share in (0.5, 0.99))
    return Figure(f"{what}, p50 / p99 of {len(seconds)}", f"{median:.1f} / {tail:.1f} ms")
