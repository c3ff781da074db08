"""uvicorn, fitted so that idle clients cannot use up the process's file descriptors."""

import asyncio
import errno
import logging
import math
import signal
import socket
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import uvicorn
from starlette.types import ASGIApp
from uvicorn.protocols.http.h11_impl import H11Protocol

from service.logs import log

LONGEST_HEAD = 64 * 1024
REQUEST_WITHIN = 10
_KEEP_ALIVE = 95
"""Longer than the 90 seconds for which Heroku's router reuses a connection."""
_FINISH_REQUESTS_WITHIN = 3
_COMPLAIN_EVERY = 60

_logger = logging.getLogger(__name__)


class _Http(H11Protocol):
    """Closes a connection whose request is not whole in time. uvicorn times only the pause between two."""

    _closing: asyncio.TimerHandle | None = None

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self._time_request(True)

    def connection_lost(self, exc: Exception | None) -> None:
        super().connection_lost(exc)
        self._time_request(False)

    def handle_events(self) -> None:
        super().handle_events()
        is_between_requests = self.timeout_keep_alive_task is not None and not self.conn.trailing_data[0]
        is_being_answered = self.cycle and not (self.cycle.more_body or self.cycle.response_complete)
        self._time_request(not (is_between_requests or is_being_answered))

    def _time_request(self, is_awaited: bool) -> None:
        if is_awaited and self._closing is None:
            self._closing = self.loop.call_later(REQUEST_WITHIN, self.transport.abort)
        elif self._closing and not is_awaited:
            self._closing.cancel()
            self._closing = None


class HttpServer(uvicorn.Server):
    def __init__(self, app: ASGIApp, stopping: threading.Event) -> None:
        """`stopping` is set once the responses that are under way should end."""
        config = uvicorn.Config(
            app,
            workers=1,
            http=_Http,
            h11_max_incomplete_event_size=LONGEST_HEAD,
            lifespan="off",
            log_config=None,
            access_log=False,
            server_header=False,
            # With Heroku's FORWARDED_ALLOW_IPS=*, uvicorn would believe any address that a client claims.
            proxy_headers=False,
            timeout_keep_alive=_KEEP_ALIVE,
            timeout_graceful_shutdown=_FINISH_REQUESTS_WITHIN,
        )
        super().__init__(config)
        self._stopping = stopping
        self._made_room_at = self._complained_at = -math.inf

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        asyncio.get_running_loop().set_exception_handler(self._on_loop_error)
        await super().startup(sockets)

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        """Tell the event streams to end first, as uvicorn waits for every response to finish."""
        self._stopping.set()
        await super().shutdown(sockets)

    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        """uvicorn would raise the signal again afterwards, ending the process before the workers stop."""
        for number in (signal.SIGTERM, signal.SIGINT):
            signal.signal(number, lambda *_: setattr(self, "should_exit", True))
        yield

    def _on_loop_error(self, loop: asyncio.AbstractEventLoop, context: dict[str, Any]) -> None:
        """Out of descriptors, asyncio reports thousands of failed accepts a second, each with a traceback."""
        if getattr(context.get("exception"), "errno", None) not in (errno.EMFILE, errno.ENFILE):
            loop.default_exception_handler(context)
            return
        if loop.time() > self._made_room_at + 1:
            self._made_room_at = loop.time()
            for connection in list(self.server_state.connections):
                if isinstance(connection, _Http) and connection.timeout_keep_alive_task:
                    connection.transport.close()
        if loop.time() > self._complained_at + _COMPLAIN_EVERY:
            self._complained_at = loop.time()
            log(_logger, "too many open connections", logging.ERROR, advice="Raise `ulimit -n`.")
