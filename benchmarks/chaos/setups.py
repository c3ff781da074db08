"""The ways of hosting that a full run covers, each with its players and its faults."""

from dataclasses import dataclass
from itertools import cycle, islice
from typing import NamedTuple

from benchmarks.chaos.players import Habits

SHORT_TURN = 15
"""Shorter than a provider's outage, so that deadlines fall into one."""
SMS_TURN = 120


class Kill(NamedTuple):
    victims: tuple[str, ...]
    seconds: float = 0.3
    """Until they are started again."""


class FullRedis(NamedTuple):
    seconds: float = 3.0


class Failover(NamedTuple):
    pass


class Restore(NamedTuple):
    """`dicecup export`, and later `dicecup import --replace`, while play goes on."""

    seconds: float = 2.0
    """Between the two."""


class PowerCut(NamedTuple):
    """Redis takes a snapshot, and is later killed with these processes."""

    others: tuple[str, ...] = ("web", "worker 1", "worker 2")
    seconds: float = 2.0
    """Between the two."""


class ProviderOutage(NamedTuple):
    troubles: dict[str, str]
    """By provider: it "hangs", "fails" or "cannot reach us"."""
    seconds: float = 18.0


Fault = Kill | FullRedis | Failover | Restore | PowerCut | ProviderOutage


@dataclass(frozen=True)
class Setup:
    name: str
    parties: tuple[Habits, ...]
    faults: tuple[Fault, ...]
    """They strike in this order, round and round."""
    inputs: int = 0
    quota: int = 75
    """Its shares of a full run's inputs and faults."""
    has_redis: bool = True
    snapshots_only: bool = False
    """Its Redis then keeps no log, and only a `PowerCut` may kill it."""
    polls: bool = False
    """There is then no public address, and so no SMS."""
    long_hangs: bool = True


TG, SMS, WEB = "Telegram", "SMS", "browser"
_HASTY = {"turn": SHORT_TURN, "dawdling": 0.15}
_GROUP = Habits()
_WITHOUT_SMS = (
    _GROUP,
    Habits((TG, WEB, TG), in_group=False),
    Habits(**_HASTY),
    Habits(cups=3, **_HASTY),
    Habits((WEB, TG, WEB), in_group=False, **_HASTY),
    Habits(games=("perudo",)),
    Habits((TG, WEB, TG), games=("perudo",), **_HASTY),
    Habits((TG, TG), in_group=False, linked=(WEB,), lives=2, **_HASTY),
)
_WITH_SMS = (
    *_WITHOUT_SMS,
    Habits((TG, SMS, WEB)),
    Habits((SMS, SMS), turn=SMS_TURN, dawdling=0.3),
    Habits((SMS, SMS, TG), in_group=False, turn=SMS_TURN, dawdling=0.2, cups=2),
    Habits((TG, SMS, WEB), games=("perudo",)),
    Habits((TG, TG, TG), in_group=False, linked=(SMS, WEB), games=("mia", "liars", "perudo"), lives=2),
)
_MANY_GROUPS = (
    *(_GROUP, Habits(games=("liars",)), Habits(games=("liars",), card_only=True)) * 4,
    Habits((WEB, WEB)),
    Habits(cups=3),
    Habits((TG, TG, WEB), cups=2),
    Habits(**_HASTY),
    Habits((TG, TG, WEB), cups=2, **_HASTY),
)
_MANY_PHONES = (
    *(Habits((SMS, SMS)), Habits((SMS, SMS, SMS))) * 5,
    *(Habits((WEB, WEB)),) * 3,
    Habits((SMS, SMS, WEB), cups=3),
    *(Habits((SMS, SMS), turn=SMS_TURN, dawdling=0.3),) * 4,
)

_BRIEF = (
    Kill(("web", "worker 1", "worker 2", "redis")),
    Failover(),
    Kill(("worker 1",)),
    Kill(("redis",)),
    FullRedis(),
    Restore(),
    Kill(("web",)),
    Kill(("worker 2", "redis")),
    Failover(),
    Kill(("worker 1", "worker 2")),
    Kill(("web", "redis")),
    Kill(("redis",)),
    FullRedis(),
    Kill(("web", "worker 2")),
    Restore(),
    Failover(),
    Kill(("redis",)),
    Kill(("worker 1", "worker 2", "redis")),
)
_NO_WEB, _NO_WORKERS, _NO_ROOM = Kill(("web", "redis"), 12), Kill(("worker 1", "worker 2"), 12), FullRedis(16)
_SERVE, _NO_SERVE = (Kill(("serve",)),), Kill(("serve",), 12)
_HANGS, _FAILS, _CUT_OFF = (ProviderOutage({TG: each}) for each in ("hangs", "fails", "cannot reach us"))
_BOTH = (
    ProviderOutage({TG: "hangs", "Twilio": "cannot reach us"}),
    ProviderOutage({TG: "cannot reach us", "Twilio": "fails"}),
    ProviderOutage({TG: "fails", "Twilio": "hangs"}),
)
_TWILIO = [ProviderOutage({"Twilio": each}) for each in ("fails", "hangs")]
_NO_TEXTS = ProviderOutage({"Twilio": "cannot reach us"}, seconds=45)


def _mixed(brief: tuple[Fault, ...], between: int, *long: Fault) -> tuple[Fault, ...]:
    """The long faults, each after that many of the brief ones."""
    endless = cycle(brief)
    return tuple(fault for each in long for fault in (*islice(endless, between), each))


SETUPS = (
    Setup(
        "webhooks",
        (*_WITH_SMS, *_MANY_GROUPS),
        _mixed(_BRIEF, 5, _CUT_OFF, _NO_WEB, _BOTH[0], _NO_ROOM, _BOTH[2], _NO_WORKERS),
        inputs=17_000,
        quota=80,
    ),
    Setup(
        "texts",
        (*_WITH_SMS, *_MANY_PHONES),
        _mixed(_BRIEF[::-1], 4, _NO_TEXTS, *_TWILIO, _NO_TEXTS, _NO_WEB, _BOTH[1], _NO_WORKERS),
        inputs=9_000,
        quota=70,
    ),
    Setup(
        "polling",
        (*_WITHOUT_SMS, *_MANY_GROUPS),
        _mixed(_BRIEF[4:] + _BRIEF[:4], 6, _HANGS, _NO_WORKERS, _FAILS, _NO_WEB),
        inputs=17_000,
        polls=True,
    ),
    Setup(
        "snapshots",
        (*_WITH_SMS, *_MANY_GROUPS[:6]),
        (PowerCut(), Kill(("web", "worker 1")), PowerCut(others=()), Restore(), _BOTH[0]),
        inputs=5_000,
        quota=30,
        snapshots_only=True,
    ),
    Setup(
        "in-process",
        _WITH_SMS,
        _mixed(_SERVE, 3, _NO_SERVE, *_BOTH),
        inputs=1_000,
        quota=24,
        has_redis=False,
    ),
    Setup(
        "in-process-polling",
        _WITHOUT_SMS,
        _mixed(_SERVE, 3, _FAILS, _NO_SERVE, _HANGS),
        inputs=1_000,
        quota=21,
        has_redis=False,
        polls=True,
    ),
)
