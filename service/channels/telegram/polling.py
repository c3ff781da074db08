"""Fetching updates. Telegram forgets one only when the next request confirms it, after it is stored."""

from service.channels.telegram.client import SHORT_TIMEOUT, call_unparsed
from service.channels.telegram.handlers import UPDATES_WANTED, Handlers

LONG_POLL = 5
"""Short, as a dead link looks like a quiet one until the answer is overdue."""
BATCH = 20
"""Small, or a slow process that keeps being restarted would store the same batch for ever."""


class Poller:
    def __init__(self, handlers: Handlers) -> None:
        self._handlers = handlers
        self._offset = 0

    async def poll(self, wait: int) -> bool:
        """Store what comes within `wait` seconds. False if Telegram may have more."""
        # `Bot.get_updates` fails on a whole batch if it cannot parse one update, and logs them all.
        updates = await call_unparsed(
            self._handlers.bot,
            "getUpdates",
            wait + SHORT_TIMEOUT,
            offset=self._offset,
            limit=BATCH,
            timeout=wait,
            allowed_updates=UPDATES_WANTED,
        )
        # That confirmed the earlier ones. An offset kept longer could skip updates, as their ids start
        # again at random after a quiet week.
        self._offset = 0
        for update in updates:
            await self._handlers.process(update)
            self._offset = update["update_id"] + 1
        return len(updates) < BATCH
