"""Delivery to a browser is an entry in the player's feed, whether or not a page is open."""

import asyncio

from service.channels.sending import Outcome, Sender
from service.chat.messages import Card, Message, NewButtons
from service.store.feeds import Feeds
from service.store.outages import OUTAGE_GAP

_IN_THE_FEED = Outcome("sent", arrives_within=OUTAGE_GAP)
"""A break too short to count as an outage still ends a page's stream, which has to be opened again."""


class BrowserSender(Sender):
    def __init__(self, feeds: Feeds) -> None:
        self._feeds = feeds

    async def send(self, message: Message) -> Outcome:
        # These change an earlier message. The page learns the same from the board.
        if not isinstance(message, Card | NewButtons):
            await asyncio.to_thread(self._feeds.append, message)
        return _IN_THE_FEED
