"""Showing a card on an inline message."""

import zlib

from telegram import Bot
from telegram.error import BadRequest

from service.channels.sending import NEEDLESS, SENT, Outcome
from service.channels.telegram.client import call
from service.channels.telegram.inline import message_id_of
from service.channels.telegram.markup import as_content
from service.channels.telegram.refusals import UNCHANGED, says
from service.chat.messages import Card, Message
from service.store.codec import encode
from service.store.memos import MemoStore


async def edit_inline(bot: Bot, memos: MemoStore, card: Message) -> Outcome:
    """Raises `TelegramError`."""
    assert isinstance(card, Card), "nothing can be posted beside an inline message"
    key, digest = f"card:{card.to}:{card.table}", zlib.crc32(encode((card.text, card.buttons)))
    if memos.get(key, int) == digest:
        return NEEDLESS
    content = as_content(card)
    if card.preview:
        preview = {"url": card.preview, "prefer_large_media": True, "show_above_text": True}
        content["link_preview_options"] = preview
    try:
        await call(bot, "editMessageText", inline_message_id=message_id_of(card.to), **content)
    except BadRequest as error:
        if not says(error, UNCHANGED):
            raise
    if card.is_last:
        memos.delete(key)
    else:
        memos.set(key, digest)
    return SENT
