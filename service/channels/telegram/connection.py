"""python-telegram-bot's requests, over one aiohttp pool. Its own httpx pool slows down past 16 at once."""

from typing import Any

import aiohttp
import msgspec
from telegram.error import NetworkError, TimedOut
from telegram.request import BaseRequest, RequestData

from service.channels.connections import Connections
from service.channels.skew import Skew

_encode = msgspec.json.Encoder(enc_hook=lambda telegram_object: telegram_object.to_dict()).encode


class Connection(BaseRequest):
    def __init__(self, timeout: float, skew: Skew | None) -> None:
        self._connections, self._timeout, self._skew = Connections(), timeout, skew

    @property
    def read_timeout(self) -> float:
        return self._timeout

    async def initialize(self) -> None:
        """The first request opens the pool."""

    async def shutdown(self) -> None:
        await self._connections.close()

    async def do_request(
        self,
        url: str,
        method: str,
        request_data: RequestData | None = None,
        read_timeout: Any = None,
        write_timeout: Any = None,
        connect_timeout: Any = None,
        pool_timeout: Any = None,
    ) -> tuple[int, bytes]:
        """`read_timeout` is for the whole call, and the other three are ignored."""
        seconds = read_timeout if isinstance(read_timeout, int | float) else self._timeout
        asked_at = self._skew.clock() if self._skew else 0.0
        try:
            answer = await self._connections.request(
                method, url, seconds, data=_body(request_data), headers={"User-Agent": self.USER_AGENT}
            )
        except TimeoutError:
            raise TimedOut from None
        except aiohttp.ClientError as error:
            # Other errors than those of the socket may quote the address, which holds the token.
            detail = f": {error}" if isinstance(error, aiohttp.ClientConnectorError) else ""
            raise NetworkError(f"{type(error).__name__}{detail}") from None
        if self._skew and 200 <= answer.status < 300:  # A refusal may be a proxy's, with the proxy's time.
            self._skew.note(asked_at, answer.headers.get("date", ""))
        return answer.status, answer.body


def _body(request: RequestData | None) -> aiohttp.BytesPayload | aiohttp.FormData | None:
    if request is None:
        return None
    if not request.contains_files:
        return aiohttp.BytesPayload(_encode(request.parameters), content_type="application/json")
    form = aiohttp.FormData(request.json_parameters)
    for field, (name, content, kind) in request.multipart_data.items():
        form.add_field(field, content, filename=name, content_type=kind)
    return form
