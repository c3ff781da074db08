"""Pushes wait in a lane of their own, so that a slow push service holds up no feed."""

import asyncio
import importlib
from collections import Counter
from dataclasses import replace
from typing import TYPE_CHECKING

import msgspec

from service.app.inputs import ReachChange
from service.channels.browser import BROWSER
from service.channels.browser.push_hosts import allowed_origin
from service.channels.browser.sender import unattended
from service.channels.browser.settings import BrowserSettings
from service.channels.sending import NEEDLESS, SENT, Outcome, Sender
from service.chat.addresses import address, local_id
from service.chat.messages import Message
from service.chat.text import plain
from service.store.feeds import RECEIPT_WITHIN
from service.store.pushes import Pushes, Subscription
from service.store.store import Store
from service.table.clocks import RESEND_NOTICE_AFTER

if TYPE_CHECKING:
    from service.channels.browser.push_client import PushClient

TRIES = 4
_FIRST_WAIT, _LONGEST_WAIT = 15, 900


class Push(msgspec.Struct):
    """What the service worker shows."""

    title: str
    body: str
    table: str | None
    is_silent: bool


class PushSender(Sender):
    def __init__(self, settings: BrowserSettings, store: Store) -> None:
        self._settings, self._feeds, self._pushes = settings, store.feeds, Pushes(store)
        self._client: PushClient | None = None
        self._clock, self._failures = store.clock, Counter[str]()

    async def send(self, message: Message) -> Outcome:
        browser, tries = address(BROWSER, local_id(message.to)), self._failures.pop(message.to, 0)
        watched_for = await asyncio.to_thread(self._feeds.watched_for, browser)
        if not message.text or watched_for > RECEIPT_WITHIN:
            return NEEDLESS
        if watched_for:  # The page may yet confirm it.
            return Outcome("retry", watched_for)
        outcome = await self._push(browser, message, tries)
        if outcome.kind == "sent":
            return outcome
        # With another device to try, the turn should not wait for this one.
        if outcome.kind == "retry" and tries + 1 < TRIES and not message.has_fallback:
            self._failures[message.to] = tries + 1
            return outcome
        news = unattended(browser, message)
        if not news and message.perishable and await asyncio.to_thread(self._is_relied_on, browser):
            # They count on a push, so the turn's clock waits, as for a text that did not arrive.
            news = ReachChange(address=browser, state="undelivered")
        return replace(outcome, kind="dropped", news=news)

    def _is_relied_on(self, browser: str) -> bool:
        """Whether they have push on. A lost subscription counts for a day from the first turn it missed."""
        kept, now = self._pushes.subscription(browser), self._clock()
        if kept and kept.is_lost and kept.missed_turn_at is None:
            self._pushes.subscribe(browser, msgspec.structs.replace(kept, missed_turn_at=now))
        return kept is not None and now - (kept.missed_turn_at or now) < RESEND_NOTICE_AFTER

    async def _push(self, browser: str, message: Message, tries: int) -> Outcome:
        subscription = await asyncio.to_thread(self._pushes.subscription, browser)
        origin = subscription and allowed_origin(subscription.endpoint, self._settings.push_hosts)
        if not (subscription and origin) or subscription.is_lost:
            return NEEDLESS
        payload = msgspec.json.encode(Push("dicecup", plain(message.text), message.table, message.silent))
        client = await self._loaded_client()
        status, retry_after = await client.post(subscription, origin, message.table or "", payload)
        if 200 <= status < 300:
            return SENT
        failure = f"the push service answered {status or 'nothing'}"
        if status in (401, 403, 404, 410):  # The first two: it was made for another key.
            await asyncio.to_thread(self._lose, browser, subscription)
        elif status in (0, 429) or status >= 500:
            wait = float(retry_after) if retry_after.isdecimal() else _FIRST_WAIT * 4**tries
            return Outcome("retry", min(wait, _LONGEST_WAIT), failure)
        return Outcome("dropped", failure=failure)

    def _lose(self, browser: str, dead: Subscription) -> None:
        if self._pushes.subscription(browser) == dead:  # The page may have made a new one meanwhile.
            self._pushes.subscribe(browser, msgspec.structs.replace(dead, is_lost=True))

    async def _loaded_client(self) -> "PushClient":
        # In a thread, as loading takes long enough to hold up every other channel's messages.
        module = await asyncio.to_thread(importlib.import_module, f"{__package__}.push_client")
        client: PushClient = self._client or module.PushClient(self._pushes, self._settings.public_url)
        self._client = client
        return client

    async def close(self) -> None:
        if self._client:
            await self._client.close()
