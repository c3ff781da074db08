"""Delivery to a browser is an entry in its feed, whether or not a page is open, and perhaps a push."""

import asyncio
from dataclasses import replace

from service.app.inputs import ReachChange
from service.channels.browser import PUSH
from service.channels.sending import SENT, Outcome, Sender
from service.chat.addresses import address, local_id
from service.chat.messages import Card, Message, NewButtons, Post, TakeBack, Unlinked
from service.store.outages import OUTAGE_GAP
from service.store.pushes import Pushes
from service.store.store import Store

_IN_THE_FEED = Outcome("sent", arrives_within=OUTAGE_GAP)
"""A break too short to count as an outage still ends a page's stream, which has to be opened again."""


class BrowserSender(Sender):
    takes_names = "referred"

    def __init__(self, store: Store) -> None:
        self._store, self._pushes = store, Pushes(store)

    async def send(self, message: Message) -> Outcome:
        if isinstance(message, Unlinked):
            await asyncio.to_thread(self._unlink, message.to)
            return SENT
        # These change an earlier message. The page learns the same from the board.
        if isinstance(message, Card | NewButtons):
            return _IN_THE_FEED
        return replace(_IN_THE_FEED, news=await asyncio.to_thread(self._deliver, message))

    def _unlink(self, browser: str) -> None:
        self._store.feeds.clear(browser)
        self._pushes.unsubscribe(browser)

    def _deliver(self, message: Message) -> ReachChange | None:
        """Push what rings, unless a page in view confirms it. A `TakeBack` stops a push that still waits."""
        feeds, browser = self._store.feeds, message.to
        if message.ring is not None:
            feeds.ask_for_receipt(browser)
        feeds.append(message)
        if message.ring is None and not isinstance(message, TakeBack):
            return None
        if self._pushes.subscription(browser) or (message.has_fallback and feeds.is_watched(browser)):
            self._pushes.queue(_as_push(message))
            return None
        return unattended(browser, message)


def unattended(browser: str, message: Message) -> ReachChange | None:
    """The input that makes the app try the person's other device, or None if they have no other."""
    return ReachChange(address=browser, state="unattended") if message.has_fallback else None


def _as_push(message: Message) -> Message:
    to, ring = address(PUSH, local_id(message.to)), message.ring
    if ring is None:
        return TakeBack(to=to, table=message.table, subject=message.subject, text=[])
    return Post(
        to=to,
        table=message.table,
        text=ring.text,
        quiet=ring.quiet,
        subject=message.subject,
        silent=ring.is_silent,
        turn=message.turn,
        perishable=message.is_notice or message.is_nudge,
        has_fallback=message.has_fallback,
    )
