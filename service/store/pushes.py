"""What Web Push keeps: the service's key, each browser's subscription, and the pushes that are to go."""

from collections.abc import Callable
from typing import cast

import msgspec
from msgspec import Struct

from service.chat.messages import Message
from service.store import keys
from service.store.codec import encode
from service.store.outboxes import queueing
from service.store.store import Store

KEPT = 180 * 24 * 3600
"""How long a subscription lasts after its page last asked about it."""


class Subscription(Struct):
    endpoint: str
    p256dh: str
    auth: str
    language: str
    """The browser's, for a player who has chosen none."""
    is_lost: bool = False
    """The push service no longer knows it. It stays, so that the page renews it at its next visit."""
    missed_turn_at: float | None = None
    """When a lost one first failed to bring a turn."""


class Pushes:
    def __init__(self, store: Store) -> None:
        self._store, self._redis = store, store.redis

    def key(self, make: Callable[[], str]) -> str:
        """The private push key, made on first use. Do not cache it: an import replaces it."""
        while (stored := self._redis.get(keys.PUSH_KEY)) is None:
            self._redis.set(keys.PUSH_KEY, make(), nx=True)
            self._store.backend.save()
        return cast(bytes, stored).decode()

    def subscription(self, browser: str) -> Subscription | None:
        raw = self._redis.get(keys.PUSH + browser)
        return None if raw is None else msgspec.json.decode(raw, type=Subscription)

    def subscribe(self, browser: str, subscription: Subscription) -> None:
        self._redis.set(keys.PUSH + browser, encode(subscription), ex=KEPT)
        self._store.backend.save()

    def renew(self, browser: str) -> None:
        self._redis.expire(keys.PUSH + browser, KEPT)

    def unsubscribe(self, browser: str) -> None:
        self._redis.delete(keys.PUSH + browser)
        self._store.backend.save()

    def queue(self, ping: Message) -> None:
        """Queue a message from a sender. It wakes no job, as settling the sender's own message does."""
        with self._redis.pipeline() as pipe:
            for command in queueing([ping], self._store.clock(), is_awaited=False):
                pipe.execute_command(*command)  # type: ignore[no-untyped-call]
            pipe.execute()
