"""What the three kinds of store have in common."""

import time
from collections.abc import Callable
from contextlib import suppress
from queue import Empty, Full
from typing import Any, Literal

import redis
from redis.backoff import NoBackoff
from redis.retry import Retry

Kind = Literal["redis", "private", "inprocess"]

OLDEST_REDIS = (6, 2)
"""The oldest version that RQ runs on."""
_POOL_WAIT_SECONDS = 10
_HEALTH_CHECK_SECONDS = 30


class StoreError(Exception):
    """One line for the host, with no password in it."""


class StoreAway(StoreError):
    """Redis does not answer now, and may do so later."""


class Backend:
    def __init__(
        self,
        kind: Kind,
        description: str,
        options: dict[str, Any],
        save: Callable[[], None] | None = None,
        read_only: bool = False,
        is_held_elsewhere: bool = False,
    ) -> None:
        self.kind = kind
        self.description = description
        self.read_only = read_only
        """Whether this is a copy, so that no change can be saved."""
        self.is_held_elsewhere = is_held_elsewhere
        """Whether it is the copy of a store that a running dicecup holds."""
        self.folder_id = ""
        """For the embedded store, tells its data folder from a copy of it."""
        self._options = options
        self._save = save

    def connect(self, max_connections: int, on_connect: Callable[[], None] | None = None) -> redis.Redis:
        """A client with a pool of its own. Callers beyond `max_connections` wait their turn."""

        def set_up(connection: Any) -> None:
            connection.on_connect()
            if on_connect:
                on_connect()

        return new_client(self._options | {"redis_connect_func": set_up}, max_connections)

    def save(self) -> None:
        """Returns once every earlier write would survive a crash. Safe from any thread."""
        if self._save:
            self._save()


def new_client(options: dict[str, Any], max_connections: int = 1) -> redis.Redis:
    defaults = {"health_check_interval": _HEALTH_CHECK_SECONDS, "timeout": _POOL_WAIT_SECONDS}
    # No URL overrides these. A command whose answer was lost may have run, so only its caller may repeat it.
    fixed = {
        "retry": Retry(NoBackoff(), 0),
        "retry_on_timeout": False,
        "retry_on_error": [],
        "decode_responses": False,
        "protocol": 2,
        "max_connections": max_connections,
    }
    pool = _Pool(**(defaults | options | fixed))  # type: ignore[no-untyped-call]
    return redis.Redis.from_pool(pool)


def wait_until_loaded(client: redis.Redis, seconds: float) -> None:
    """Wait until a Redis that has just started has read its data. Until then it refuses commands."""
    deadline = time.monotonic() + seconds
    while True:
        try:
            client.ping()
            return
        except redis.BusyLoadingError:
            if time.monotonic() > deadline:
                raise
            time.sleep(0.05)


class _Pool(redis.BlockingConnectionPool):
    """Lends an open connection without redis-py's tracing, which is a third of a round trip's cost."""

    def get_connection(self, *_: Any, **__: Any) -> Any:
        with suppress(Empty):
            connection = self.pool.get_nowait()
            if connection and _is_fit(connection):
                return connection
            self.pool.put_nowait(connection)
        return super().get_connection()  # type: ignore[no-untyped-call]

    def release(self, connection: Any) -> None:
        with suppress(Full):  # A subscriber that two threads close gives its connection back twice.
            self.pool.put_nowait(connection)

    def ensure_connection(self, connection: Any) -> None:
        """Replace one that died while idle. With retries off, redis-py would fail the command."""
        super().ensure_connection(connection)
        try:
            connection.check_health()
        except (redis.ConnectionError, redis.TimeoutError):
            connection.disconnect()
            connection.connect()


def _is_fit(connection: Any) -> bool:
    """Whether it is open, was used lately, and has nothing unread."""
    try:
        return (
            connection.is_connected
            and time.monotonic() < connection.next_health_check
            and not connection.can_read()
        )
    except (redis.RedisError, OSError):
        return False
