"""The one way of calling a provider: through the host's proxy, trusting the same roots, with no redirects."""

import os
import ssl
from collections.abc import Mapping
from contextlib import AbstractAsyncContextManager
from functools import cache, lru_cache
from typing import Any, NamedTuple
from urllib.parse import urlsplit
from urllib.request import getproxies, proxy_bypass

import aiohttp
import certifi

IN_FLIGHT = 128
NO_ANSWER = (aiohttp.ClientError, TimeoutError)
"""What a request may raise."""
_CONNECT_TIMEOUT = 5.0


class Answer(NamedTuple):
    status: int
    headers: Mapping[str, str]
    body: bytes


class Connections:
    """A pool, which opens at its first request and belongs to that event loop."""

    def __init__(self) -> None:
        self._session: aiohttp.ClientSession | None = None
        # aiohttp's `trust_env` would look the proxy up anew, on a thread, for every request.
        self._proxy_for = lru_cache(32)(_proxy_for)

    async def request(self, method: str, url: str, seconds: float, **options: Any) -> Answer:
        """The whole answer, if it comes within `seconds`. `options` are aiohttp's."""
        async with self.open(method, url, seconds, **options) as response:
            return Answer(response.status, response.headers, await response.read())

    def open(
        self, method: str, url: str, seconds: float, **options: Any
    ) -> AbstractAsyncContextManager[aiohttp.ClientResponse]:
        """As `request`, for an answer that is read as it comes."""
        self._session = self._session or aiohttp.ClientSession(
            connector=aiohttp.TCPConnector(limit=IN_FLIGHT), cookie_jar=aiohttp.DummyCookieJar()
        )
        scheme, host, *_ = urlsplit(url)
        return self._session.request(
            method,
            url,
            timeout=aiohttp.ClientTimeout(total=seconds, sock_connect=_CONNECT_TIMEOUT),
            allow_redirects=False,
            proxy=self._proxy_for(scheme, host),
            ssl=_trusted_roots() if scheme == "https" else True,
            **options,
        )

    async def close(self) -> None:
        session, self._session = self._session, None
        if session:
            await session.close()


async def ask(method: str, url: str, seconds: float, **options: Any) -> Answer:
    """The answer to a request on a connection of its own. Raises `NO_ANSWER`."""
    connections = Connections()
    try:
        return await connections.request(method, url, seconds, **options)
    finally:
        await connections.close()


async def ask_once(method: str, url: str, seconds: float, **options: Any) -> Answer | None:
    """As `ask`, but None if no answer came."""
    try:
        return await ask(method, url, seconds, **options)
    except NO_ANSWER:
        return None


def _proxy_for(scheme: str, host: str) -> str | None:
    """The proxy that the environment names for that host. As for curl, a bare `host:port` means HTTP."""
    proxies = {} if proxy_bypass(host) else getproxies()
    proxy = (proxies.get(scheme) or proxies.get("all") or "").strip()
    return f"http://{proxy}" if proxy and "://" not in proxy else proxy or None


@cache
def _trusted_roots() -> ssl.SSLContext:
    """The root certificates: the host's if they name any, or else certifi's, as some Pythons have none."""
    is_named = os.environ.get("SSL_CERT_FILE") or os.environ.get("SSL_CERT_DIR")
    return ssl.create_default_context(cafile=None if is_named else certifi.where())
