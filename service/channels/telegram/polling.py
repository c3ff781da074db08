"""Fetching updates. Telegram forgets one only when the next request confirms it, after it is stored."""

from service.channels.telegram.client import SHORT_TIMEOUT, call
from service.channels.telegram.handlers import Handlers
from service.channels.telegram.updates import UPDATES_WANTED

LONG_POLL = 5
"""Short, as a dead link looks like a quiet one until the answer is overdue."""
BATCH = 100
"""The most that Telegram gives. They are stored in one step."""


class Poller:
    def __init__(self, handlers: Handlers) -> None:
        self._handlers = handlers
        self._offset = 0

    async def poll(self, wait: int) -> int | None:
        """Store what comes within `wait` seconds. Returns the count, or None if Telegram may have more."""
        # `Bot.get_updates` fails on a whole batch if it cannot parse one update, and logs them all.
        updates = await call(
            self._handlers.bot,
            "getUpdates",
            wait + SHORT_TIMEOUT,
            offset=self._offset,
            limit=BATCH,
            timeout=wait,
            allowed_updates=UPDATES_WANTED,
        )
        # That call confirmed the earlier updates. An offset kept longer could skip some, as their ids start
        # again at random after a quiet week.
        self._offset = 0
        await self._handlers.process(updates)
        if updates:
            self._offset = updates[-1]["update_id"] + 1
        return len(updates) if len(updates) < BATCH else None
