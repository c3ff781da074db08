"""Requests to Telegram, each on a connection that has an httpx pool to itself.

One pool of 16 polls every idle socket several times a request, which was a third of a send's processor time.
"""

import asyncio
from collections.abc import Sequence
from typing import Any

from telegram.request import BaseRequest


class Connections(BaseRequest):
    def __init__(self, each: Sequence[BaseRequest]) -> None:
        self._each = each
        # The one used last is the most likely to be still open.
        self._idle = asyncio.LifoQueue[BaseRequest]()
        for connection in each:
            self._idle.put_nowait(connection)

    @property
    def read_timeout(self) -> float | None:
        return self._each[0].read_timeout

    async def initialize(self) -> None:
        for connection in self._each:
            await connection.initialize()

    async def shutdown(self) -> None:
        for connection in self._each:
            await connection.shutdown()

    async def do_request(self, *arguments: Any, **options: Any) -> tuple[int, bytes]:
        connection = await self._idle.get()
        try:
            return await connection.do_request(*arguments, **options)
        finally:
            self._idle.put_nowait(connection)
