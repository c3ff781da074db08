"""What `hard` believes about each seat: which of a range of styles explain its play so far."""

from collections.abc import Iterable, Sequence
from math import exp, log

from msgspec import Struct

from engine.bots.weights import normalised

Evidence = tuple[bytes, ...]
"""For each seat, one byte a style: how far its log-likelihood trails the best style's."""

# A byte then spans eight nats. No style falls further behind, so a rival who changes style is noticed.
_STEPS_PER_NAT = 32


class Notes(Struct, frozen=True, omit_defaults=True):
    """What `hard` has learnt in this game from public events."""

    claiming: Evidence = ()
    calling: Evidence = ()


def belief(evidence: Evidence, seat: int, priors: Iterable[float]) -> list[float]:
    """The chance that the seat plays each style."""
    priors = list(priors)
    lags = _lags(evidence, seat, len(priors))
    return normalised([prior * exp(-lag) for prior, lag in zip(priors, lags, strict=True)])


def learnt(evidence: Evidence, seat: int, priors: Iterable[float]) -> float:
    """How far the belief about the seat has moved from the priors, in nats. 0 with no evidence."""
    priors = normalised(list(priors))
    moved = zip(belief(evidence, seat, priors), priors, strict=True)
    return max(0, sum(now * log(now / prior) for now, prior in moved))


def updated(evidence: Evidence, seat: int, likelihoods: Sequence[float]) -> Evidence:
    """After the seat did something that each style does with the given chance, never 0."""
    lags = _lags(evidence, seat, len(likelihoods))
    lags = [lag - log(likelihood) for lag, likelihood in zip(lags, likelihoods, strict=True)]
    best = min(lags)
    seats = [*evidence, *[b""] * (seat + 1 - len(evidence))]
    seats[seat] = bytes(min(255, round((lag - best) * _STEPS_PER_NAT)) for lag in lags)
    return tuple(seats)


def _lags(evidence: Evidence, seat: int, styles: int) -> list[float]:
    # Notes saved by a version with another number of styles are of no use, and count as none.
    known = seat < len(evidence) and len(evidence[seat]) == styles
    return [lag / _STEPS_PER_NAT for lag in evidence[seat]] if known else [0.0] * styles
