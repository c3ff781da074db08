"""Whether a timeout was fair: its player had been told, and could then answer for a whole turn."""

from collections.abc import Iterable
from typing import NamedTuple

from benchmarks.chaos.evidence import Channel, Notice, Outage

HEARTBEAT_GAP = 5.0
"""The start of an outage of the service itself may count against a player, for that long."""
STREAM_LAG = 2.0
"""For the run's own reading of a page's stream, beyond what the service allows for."""
ROUNDING = 0.01
_CUTS_OFF = {"polling": "Telegram", "webhook": "Telegram", "Twilio": "SMS"}


class Timeout(NamedTuple):
    player: str
    turn: int
    began: float
    at: float


def first_notice(timeout: Timeout, notices: Iterable[Notice]) -> Notice | None:
    """Among the player's notices for that table."""
    told = (
        notice
        for notice in notices
        if notice.turn in (None, timeout.turn) and timeout.began <= notice.at <= timeout.at
    )
    return min(told, key=lambda notice: notice.at, default=None)


def time_given(timeout: Timeout, notice: Notice, outages: Iterable[Outage]) -> float:
    """The seconds from notice to timeout in which the player could answer, with every tolerance added.

    While Twilio cannot reach us they can: it keeps their text, which must then count as of its sending.
    """
    lost = sorted(
        (outage.start + HEARTBEAT_GAP * (outage.cause == "service"), min(outage.end, timeout.at))
        for outage in outages_in(timeout, notice.channel, outages)
        if outage.cause != "Twilio"
    )
    given, counted_to = timeout.at - notice.at, notice.at
    for start, end in lost:
        given -= max(0.0, end - max(start, counted_to))
        counted_to = max(counted_to, end) if start < end else counted_to
    lag = STREAM_LAG + min(notice.offline_for, HEARTBEAT_GAP) if notice.channel == "browser" else 0
    return given + lag + ROUNDING


def outages_in(timeout: Timeout, channel: Channel, outages: Iterable[Outage]) -> list[Outage]:
    """Those of that channel which fell into the turn."""
    return [
        each
        for each in outages
        if _CUTS_OFF.get(each.cause, channel) == channel
        and each.start < timeout.at
        and each.end > timeout.began
    ]
