"""python-telegram-bot's requests, over one aiohttp pool. Its own httpx pool slows down past 16 at once."""

import os
import ssl
from functools import cache
from typing import Any
from urllib.parse import urlsplit
from urllib.request import getproxies, proxy_bypass

import aiohttp
import certifi
import msgspec
from telegram.error import NetworkError, TimedOut
from telegram.request import BaseRequest, RequestData

from service.channels.telegram.skew import Skew

IN_FLIGHT = 64
_CONNECT_TIMEOUT = 5.0

_encode = msgspec.json.Encoder(enc_hook=lambda telegram_object: telegram_object.to_dict()).encode


class Connection(BaseRequest):
    def __init__(self, api_url: str, timeout: float, skew: Skew | None) -> None:
        self._api, self._timeout, self._skew = urlsplit(api_url), timeout, skew
        self._session: aiohttp.ClientSession | None = None

    @property
    def read_timeout(self) -> float:
        return self._timeout

    async def initialize(self) -> None:
        """The first request opens the pool."""

    async def shutdown(self) -> None:
        session, self._session = self._session, None
        if session:
            await session.close()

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
        self._session = self._session or self._new_session()
        seconds = read_timeout if isinstance(read_timeout, int | float) else self._timeout
        timeout = aiohttp.ClientTimeout(total=seconds, sock_connect=_CONNECT_TIMEOUT)
        asked_at = self._skew.clock() if self._skew else 0.0
        try:
            async with self._session.request(
                method, url, data=_body(request_data), timeout=timeout, allow_redirects=False
            ) as response:
                # A refusal may be a proxy's, with the proxy's time.
                if self._skew and 200 <= response.status < 300:
                    self._skew.note(asked_at, response.headers.get("date", ""))
                return response.status, await response.read()
        except TimeoutError:
            raise TimedOut from None
        except aiohttp.ClientError as error:
            # Other errors than those of the socket may quote the address, which holds the token.
            detail = f": {error}" if isinstance(error, aiohttp.ClientConnectorError) else ""
            raise NetworkError(f"{type(error).__name__}{detail}") from None

    def _new_session(self) -> aiohttp.ClientSession:
        # aiohttp's `trust_env` would look the proxy up anew, on a thread, for every request.
        proxies = {} if proxy_bypass(self._api.netloc) else getproxies()
        return aiohttp.ClientSession(
            connector=aiohttp.TCPConnector(
                limit=IN_FLIGHT, ssl=_trusted_roots() if self._api.scheme == "https" else True
            ),
            proxy=proxies.get(self._api.scheme) or proxies.get("all"),
            headers={"User-Agent": self.USER_AGENT},
            cookie_jar=aiohttp.DummyCookieJar(),
        )


def _body(request: RequestData | None) -> aiohttp.BytesPayload | aiohttp.FormData | None:
    if request is None:
        return None
    if not request.contains_files:
        return aiohttp.BytesPayload(_encode(request.parameters), content_type="application/json")
    form = aiohttp.FormData(request.json_parameters)
    for field, (name, content, kind) in request.multipart_data.items():
        form.add_field(field, content, filename=name, content_type=kind)
    return form


@cache
def _trusted_roots() -> ssl.SSLContext:
    """The root certificates: the host's if they name any, or else certifi's, as some Pythons have none."""
    is_named = os.environ.get("SSL_CERT_FILE") or os.environ.get("SSL_CERT_DIR")
    return ssl.create_default_context(cafile=None if is_named else certifi.where())
