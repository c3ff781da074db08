"""Sending a message's picture. If that fails, the caller sends the words alone."""

import asyncio
import logging

from telegram import Bot
from telegram.error import ChatMigrated, RetryAfter

from service import pictures
from service.channels.telegram.markup import as_caption
from service.chat.addresses import local_id
from service.chat.messages import Message
from service.logs import log

DRAWN_WITHIN = 5.0
"""Seconds that a message waits for its picture, as when many games end at once."""

_logger = logging.getLogger(__name__)


async def send_photo(bot: Bot, message: Message, with_words: bool) -> int | None:
    """The photo's message id, or None if it could not be drawn or sent. Without its words it is silent.

    Raises `RetryAfter` and `ChatMigrated`, which the words would meet too.
    """
    assert message.picture
    try:
        jpeg = await asyncio.wait_for(asyncio.wrap_future(pictures.draw(message.picture)), DRAWN_WITHIN)
        sent = await bot.send_photo(
            int(local_id(message.to)),
            jpeg,
            filename="dicecup.jpg",
            message_thread_id=message.topic,
            disable_notification=message.silent or not with_words or None,
            **(as_caption(message) if with_words else {}),
        )
    except (RetryAfter, ChatMigrated):
        raise
    except Exception as error:
        log(_logger, "picture left out", logging.WARNING, error=error)
        return None
    return sent.message_id
