"""Small sums over lists of chances. Plain Python, so that playing never waits for numpy to load."""

from collections.abc import Iterable, Sequence
from math import exp
from operator import mul
from random import Random


def normalised(weights: Sequence[float]) -> list[float]:
    total = sum(weights)
    return [weight / total for weight in weights]


def dot(left: Iterable[float], right: Iterable[float]) -> float:
    total: float = sum(map(mul, left, right))
    return total


def logistic(x: float) -> float:
    return 1 / (1 + exp(-x))


def preferences(
    values: Sequence[float], temperature: float, leanings: Sequence[float] | None = None
) -> list[float]:
    """Chances that favour high values: one that is `temperature` worse is e times less likely."""
    best = max(values)
    weights = [exp((value - best) / temperature) for value in values]
    return normalised(list(map(mul, weights, leanings)) if leanings else weights)


def pick(
    values: Sequence[float], temperature: float, chance: Random, leanings: Sequence[float] | None = None
) -> int:
    """The index of a high value, drawn by `preferences`."""
    return chance.choices(range(len(values)), preferences(values, temperature, leanings))[0]
