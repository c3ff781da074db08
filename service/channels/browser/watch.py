"""The browser's watch. A page calls us directly, so the proof is that we answer, at our public address."""

import asyncio

from service.channels.browser import BROWSER
from service.channels.watching import PAUSE_AFTER_FAILURE, Trouble, Watch
from service.store.store import Store

_CHECK_EVERY = 30.0
_TIMEOUT = 4.0
_ANSWERED_KEY = "browser:answered-at"
_EXPECTED_FOR = 7 * 24 * 3600
_SILENT = Trouble("pages cannot reach dicecup", "dicecup does not answer at PUBLIC_URL")


class BrowserWatch(Watch):
    prefix, is_back = BROWSER, "pages reach dicecup again"

    def __init__(self, store: Store, public_url: str | None) -> None:
        super().__init__(store)
        self._url, self._failures = public_url, 0

    async def check(self) -> float:
        asked_at = self.store.clock()
        self._failures = self._failures + 1 if self._url and await self._has_gone_silent() else 0
        if self._failures == 1:  # The first check may come before the web server listens.
            return PAUSE_AFTER_FAILURE
        if self._failures:
            return await self.cut_off(_SILENT)
        await self.reachable(asked_at)
        return _CHECK_EVERY

    async def _has_gone_silent(self) -> bool:
        """An address that never answered is no fault: many routers let no machine call its own."""
        from service.channels.connections import ask_once

        state, answer = self.store.channel_state, await ask_once("GET", f"{self._url}/healthz", _TIMEOUT)
        if answer and answer.status == 200:
            await asyncio.to_thread(state.set, _ANSWERED_KEY, self._url, _EXPECTED_FOR)
            return False
        return await asyncio.to_thread(state.get, _ANSWERED_KEY, str) == self._url
