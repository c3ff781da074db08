"""How far this machine's clock is from Telegram's, going by the `Date` header of its answers."""

from collections.abc import Awaitable, Callable
from email.utils import parsedate_to_datetime
from typing import Any

import httpx


class Skew:
    def __init__(self, clock: Callable[[], float]) -> None:
        self._clock = clock
        self.ahead = 0.0
        """Seconds by which our clock is ahead; negative if it is behind."""

    def on_our_clock(self, their_time: float) -> float:
        """For a moment that has passed."""
        return min(their_time + self.ahead, self._clock())

    def event_hooks(self) -> dict[str, list[Callable[[Any], Awaitable[None]]]]:
        return {"request": [self._note_request], "response": [self._note_response]}

    async def _note_request(self, request: httpx.Request) -> None:
        request.extensions["asked_at"] = self._clock()

    async def _note_response(self, response: httpx.Response) -> None:
        if not response.is_success:  # It may be a proxy's, with the proxy's time.
            return
        try:
            date = parsedate_to_datetime(response.headers.get("date", "")).timestamp()
        except ValueError:
            return
        # The header was written between request and response, and leaves out the fraction of its second.
        # An estimate that fits this is kept, so that a slow answer does not pass for a wrong clock.
        least, most = response.request.extensions["asked_at"] - date - 1, self._clock() - date
        if not least <= self.ahead <= most:
            self.ahead = most
