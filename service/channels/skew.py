"""How far this machine's clock is from a provider's, going by the `Date` header of its answers."""

from collections.abc import Callable
from email.utils import parsedate_to_datetime

ROUNDING = 2.0
"""Seconds of slack for comparing: a provider's times, and our estimate of its clock, are whole seconds."""


class Skew:
    def __init__(self, clock: Callable[[], float]) -> None:
        self.clock = clock
        self.ahead = 0.0
        """Seconds by which our clock is ahead; negative if it is behind."""

    def on_our_clock(self, their_time: float) -> float:
        """A past moment on the provider's clock, as ours would have shown it."""
        return min(their_time + self.ahead, self.clock())

    def note(self, asked_at: float, date_header: str) -> None:
        """Correct the estimate by the Date header of an answer that has just come."""
        try:
            date = parsedate_to_datetime(date_header).timestamp()
        except ValueError:
            return
        # The header was written between request and response, and leaves out the fraction of its second.
        # An estimate that fits this is kept, so that a slow answer does not pass for a wrong clock.
        least, most = asked_at - date - 1, self.clock() - date
        if not least <= self.ahead <= most:
            self.ahead = most
