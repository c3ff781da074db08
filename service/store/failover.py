"""After a failover the address leads to the new primary, but open connections stay on the old one."""

import time
from typing import Any

import redis

_REFUSALS = ("READONLY", "read only replica", "MASTERDOWN")
"""Redis 6 wraps a script's refusal in an error of its own, so the class of the error does not tell."""


def following_failover(options: dict[str, Any]) -> dict[str, Any]:
    """Once one connection made with these options is refused as by a replica, all of them are replaced."""
    base: Any = options.get("connection_class", redis.Connection)

    class Following(base):  # type: ignore[misc]
        refused_at = opened_at = 0.0

        def _connect(self) -> Any:
            self.opened_at = time.monotonic()
            return super()._connect()

        def read_response(self, *arguments: Any, **options: Any) -> Any:
            try:
                return super().read_response(*arguments, **options)
            except redis.RedisError as error:
                if _is_from_replica(error):
                    Following.refused_at = time.monotonic()
                raise

        def can_read(self, timeout: float = 0) -> Any:
            """A pool asks this before it lends a connection, and a subscriber while it waits."""
            if 0 < self.opened_at < Following.refused_at:
                self.opened_at = 0.0
                self.disconnect()
                raise redis.ConnectionError("Redis has failed over.")
            return super().can_read(timeout)

    return options | {"connection_class": Following}


def _is_from_replica(error: redis.RedisError) -> bool:
    return isinstance(error, redis.ReadOnlyError) or any(words in str(error) for words in _REFUSALS)
