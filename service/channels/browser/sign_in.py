"""Which browser a request is from: by its cookie, or in the Mini App by what a chat channel has signed."""

import asyncio
from collections.abc import Sequence
from typing import NamedTuple

from starlette.exceptions import HTTPException
from starlette.requests import Request

from service.channels.browser import BROWSER
from service.channels.browser.visitors import Visitors, browser_id, translator_for
from service.channels.mini_app import Launch, ShowsMiniApp
from service.chat.addresses import address
from service.store.store import Store

LAUNCH_LASTS = 12 * 3600
"""Nothing else limits how long launch data that has leaked can be used."""
_CLOCKS_MAY_DIFFER = 3600


class Caller(NamedTuple):
    address: str
    launch: Launch | None = None


class SignIn:
    def __init__(self, visitors: Visitors, channels: Sequence[ShowsMiniApp], store: Store) -> None:
        self._visitors, self._channels, self._store = visitors, channels, store

    def caller(self, request: Request) -> Caller:
        """Who sent the request, or 401 or 403. Launch data that is refused never falls back on a cookie."""
        self._visitors.check_origin(request)
        if (data := _launch_data(request)) is not None:
            launch = self._launch(request, data)
            # No cookie's address has a dash, so no cookie can be found that leads here.
            return Caller(address(BROWSER, f"app-{browser_id(launch.address)}"), launch)
        if player := self._visitors.player(request):
            return Caller(player)
        text = translator_for(request).words("Playing needs one cookie. Allow it, and reload the page.")
        raise HTTPException(401, text)

    async def await_caller(self, request: Request) -> Caller:
        """`caller`, for the event loop. Only a launch needs the store, and so a thread."""
        if _launch_data(request) is None:
            return self.caller(request)
        return await asyncio.to_thread(self.caller, request)

    def _launch(self, request: Request, data: str) -> Launch:
        tr = translator_for(request)
        launch = next(filter(None, (channel.verify_launch(data) for channel in self._channels)), None)
        if launch is None:
            raise HTTPException(401, tr.words("I cannot tell who you are. Open the table from its chat."))
        if not -_CLOCKS_MAY_DIFFER < self._store.clock() - launch.signed_at < LAUNCH_LASTS:
            raise HTTPException(401, tr.words("This was opened too long ago. Your games go on in the chat."))
        if self._store.blocks.is_blocked(launch.address):
            raise HTTPException(403, tr.words("The host has blocked you."))
        return launch


def _launch_data(request: Request) -> str | None:
    """The Mini App's launch data, if any. Other Authorization schemes may be a proxy's, and are ignored."""
    scheme, _, data = request.headers.get("authorization", "").partition(" ")
    return data if scheme == "tma" else None
