"""The routes by which a page is told while it is closed: its subscription, and whether it is in view."""

import asyncio
import re
from collections.abc import AsyncGenerator
from contextlib import aclosing, suppress
from typing import Annotated

from msgspec import Meta, Struct
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from service.channels.browser import wire
from service.channels.browser.bodies import read_json
from service.channels.browser.limits import Limits
from service.channels.browser.push_hosts import allowed_origin
from service.channels.browser.sign_in import SignIn
from service.channels.browser.visitors import Visitors, language_of, translator_for
from service.channels.receiving import MAX_BODY
from service.intake import STORE_ERRORS
from service.store.feeds import Feeds
from service.store.pushes import Pushes, Subscription
from service.store.store import Store

_Key = Annotated[str, Meta(pattern=r"\A[A-Za-z0-9_-]{1,100}={0,2}\Z")]


class _Keys(Struct):
    p256dh: _Key
    auth: _Key


class _Offered(Struct):
    endpoint: Annotated[str, Meta(max_length=2000)]
    keys: _Keys


class PushSetup(Struct):
    key: str
    """The public key to subscribe with."""
    endpoint: str | None
    """That of the subscription which is kept for this browser, if it works."""
    is_wanted: bool
    """Whether the player has turned push on. If `endpoint` is not the browser's, the page subscribes anew."""


class PushRoutes:
    def __init__(
        self, store: Store, hosts: tuple[str, ...], visitors: Visitors, sign_in: SignIn, limits: Limits
    ) -> None:
        self._feeds, self._pushes, self._hosts = store.feeds, Pushes(store), hosts
        self._visitors, self._sign_in, self._limits = visitors, sign_in, limits

    def routes(self) -> list[Route]:
        return [
            Route("/browser/push", self._state),
            Route("/browser/push", self._subscribe, methods=["PUT"], max_body_size=MAX_BODY),
            Route("/browser/push", self._unsubscribe, methods=["DELETE"]),
            Route("/browser/watching/{stream}", self._watching, methods=["PUT", "DELETE"]),
        ]

    def _state(self, request: Request) -> Response:
        browser = self._sign_in.caller(request).address
        from service.channels.browser.push_keys import new_private_key, public_key

        self._pushes.renew(browser)
        kept, key = self._pushes.subscription(browser), public_key(self._pushes.key(new_private_key))
        return wire.response(
            PushSetup(key, kept.endpoint if kept and not kept.is_lost else None, kept is not None)
        )

    async def _subscribe(self, request: Request) -> Response:
        caller = await self._sign_in.await_caller(request)
        await asyncio.to_thread(self._keep, request, caller.address, await read_json(request, _Offered))
        return Response(status_code=204)

    def _keep(self, request: Request, browser: str, offered: _Offered) -> None:
        from service.channels.browser.push_keys import can_encrypt_for

        tr, keys = translator_for(request), offered.keys
        if not allowed_origin(offered.endpoint, self._hosts):
            raise HTTPException(400, tr.words("The host does not allow this browser's push service."))
        if not can_encrypt_for(keys.p256dh, keys.auth):
            raise HTTPException(400, "Those are not a subscription's keys.")
        self._limits.check_newcomer(browser, self._visitors.network(request), tr)
        subscription = Subscription(offered.endpoint, keys.p256dh, keys.auth, language_of(request))
        self._pushes.subscribe(browser, subscription)

    def _unsubscribe(self, request: Request) -> Response:
        self._pushes.unsubscribe(self._sign_in.caller(request).address)
        return Response(status_code=204)

    def _watching(self, request: Request) -> Response:
        browser, stream = self._sign_in.caller(request).address, stream_id(request.path_params["stream"])
        if request.method == "DELETE":
            self._feeds.unwatch(browser, stream)
        elif self._feeds.exists(browser):  # Anyone can get a cookie, so store only for players.
            self._feeds.watch(browser, stream)
        return Response(status_code=204)


def stream_id(text: str) -> str:
    if not re.fullmatch(r"[A-Za-z0-9-]{1,40}", text):
        raise HTTPException(400, "That is no stream's id.")
    return text


async def watched(
    events: AsyncGenerator[bytes], feeds: Feeds, browser: str, stream: str, is_in_view: bool
) -> AsyncGenerator[bytes]:
    """A stream that opens in view counts at once, and none counts once it has ended."""
    try:
        if is_in_view:
            with suppress(*STORE_ERRORS):
                await asyncio.to_thread(feeds.watch, browser, stream)
        async with aclosing(events):
            async for event in events:
                yield event
    finally:
        # Shielded, since a stream ends by being cancelled.
        await asyncio.shield(asyncio.to_thread(_unwatch, feeds, browser, stream))


def _unwatch(feeds: Feeds, browser: str, stream: str) -> None:
    with suppress(*STORE_ERRORS):
        feeds.unwatch(browser, stream)
