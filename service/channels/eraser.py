"""Erasures wait in outboxes of their own, so that they are retried and survive a crash as messages do."""

import asyncio
from collections.abc import Iterable

from service.channels.sending import SENT, Outcome, Sender
from service.chat.messages import Erasure, Message
from service.store.erasure import erase
from service.store.store import Store


class Eraser(Sender):
    in_flight = 1

    def __init__(self, store: Store, memo_names: Iterable[str]) -> None:
        self._store, self._memo_names = store, list(memo_names)

    async def send(self, message: Message) -> Outcome:
        assert isinstance(message, Erasure)
        is_done = await asyncio.to_thread(erase, self._store, message, self._memo_names)
        return SENT if is_done else Outcome("retry")
