"""The calls that put one message into its chat, and what must be remembered of them."""

import asyncio
import io
import zlib
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from msgspec import Struct
from telegram import Bot
from telegram.error import BadRequest, TelegramError

from service.channels.sending import NEEDLESS, SENT, Outcome
from service.channels.telegram import is_group
from service.channels.telegram.client import SHORT_TIMEOUT, call
from service.channels.telegram.markup import (
    as_caption,
    as_content,
    as_markup,
    fits_caption,
)
from service.channels.telegram.photos import send_photo
from service.channels.telegram.posts import Replies, TablePost, recent_posts, remember_card, remember_post
from service.channels.telegram.refusals import MESSAGE_GONE, UNCHANGED, says
from service.chat.addresses import local_id
from service.chat.messages import Card, Message, NewButtons, Panel, Post, Secret, TakeBack
from service.chat.text import Span
from service.store.codec import encode
from service.store.memos import MemoStore

FLEETING_FOR = 60.0
_FLEETING_REMEMBERED = 20


class _PostedCard(Struct):
    message_id: int
    digest: int


class _PostedPanel(Struct):
    message_id: int
    edition: int


class _PostedPrompt(Struct):
    message_id: int
    turn: int | None


class Delivery:
    def __init__(self, bot: Bot, memos: MemoStore, clock: Callable[[], float]) -> None:
        self._bot, self._memos, self._clock = bot, memos, clock

    async def send(self, message: Message) -> Outcome:
        """Raises `TelegramError`."""
        if isinstance(message, Card):
            return await (self._remove_card if message.vanishes else self._show_card)(message)
        if isinstance(message, NewButtons):
            return await self._change_buttons(message)
        if isinstance(message, Panel):
            return await self._show_panel(message)
        if message.subject:
            return await self._replace_notice(message)
        if isinstance(message, Secret) and message.table:
            await self._show_secret(message)
        elif isinstance(message, Post) and message.file:
            name, content = message.file
            await self._bot.send_document(document=content.encode(), filename=name, **_captioned(message))
        elif isinstance(message, Post) and (link := _qr_link(message)):
            picture = await asyncio.to_thread(_qr_picture, link)
            await self._bot.send_photo(photo=picture, filename="qr.png", **_captioned(message))
        else:
            await self._post(message)
        return SENT

    async def _call(self, method: str, chat: str, seconds: float | None = None, **parameters: object) -> Any:
        return await call(self._bot, method, seconds, chat_id=int(local_id(chat)), **parameters)

    async def _post(self, message: Message) -> int:
        """Post the message, as a photo with a caption if it has a picture and that works. Returns its id."""
        is_caption = message.picture is not None and fits_caption(message.text)
        photo_id = await send_photo(self._bot, message, with_words=True) if is_caption else None
        message_id = photo_id or await self._post_words(message)
        if message.picture and not is_caption:
            with suppress(TelegramError):  # A retry would repeat the words.
                await send_photo(self._bot, message, with_words=False)
        if isinstance(message, Post) and message.fleeting:
            posts = [*self._fleeting_posts(message.to), (message_id, self._clock())]
            self._memos.set(f"litter:{message.to}", posts[-_FLEETING_REMEMBERED:])
        self._remember(message, message_id)
        return message_id

    async def _post_words(self, message: Message) -> int:
        card = self._card_of(message) if isinstance(message, Post) and message.points_at_card else None
        sent = await self._call(
            "sendMessage",
            message.to,
            **as_content(message),
            message_thread_id=message.topic,
            disable_notification=message.silent or None,
            reply_parameters=card and {"message_id": card.message_id, "allow_sending_without_reply": True},
        )
        return int(sent["message_id"])

    def _remember(self, message: Message, message_id: int) -> None:
        """Note what a reply to this message will mean. One to a private message with dice is never talk."""
        is_card = isinstance(message, Card)
        is_banter = is_group(message.to) or (isinstance(message, Post) and message.speaker is not None)
        if message.table and (is_card or is_banter or message.key is not None):
            replies: Replies = "talk" if is_banter and not is_card else "command_or_talk"
            post = TablePost(message_id, message.table, replies, message.key)
            remember_post(self._memos, message.to, post)

    async def _change_buttons(self, new: NewButtons) -> Outcome:
        posts = reversed(recent_posts(self._memos, new.to))
        post = next((each for each in posts if (each.table, each.key) == (new.table, new.key)), None)
        if post is None:
            return NEEDLESS
        try:
            await self._call(
                "editMessageReplyMarkup",
                new.to,
                message_id=post.message_id,
                reply_markup=as_markup(new.buttons),
            )
        except BadRequest as error:
            if not says(error, UNCHANGED, *MESSAGE_GONE):
                raise
        return SENT

    async def _replace_notice(self, message: Message) -> Outcome:
        """Delete the earlier notice with this subject. Unless the message only takes that back, post it."""
        key = f"notices:{message.to}:{message.table or ''}"
        posted = self._memos.get(key, dict[str, int]) or {}
        old = posted.pop(message.subject, None)
        if not isinstance(message, TakeBack):
            posted[message.subject] = await self._post(message)
        elif old is None:
            return NEEDLESS
        if old is not None:
            await self._retire(message.to, old)
        if posted:
            self._memos.set(key, posted)
        else:
            self._memos.delete(key)
        return SENT

    async def _show_panel(self, panel: Panel) -> Outcome:
        key = f"panels:{panel.to}"
        posted = self._memos.get(key, dict[str, _PostedPanel]) or {}
        old = posted.get(panel.subject)
        if not (old and old.edition == panel.edition and await self._edit(old.message_id, panel)):
            posted[panel.subject] = _PostedPanel(await self._post(panel), panel.edition)
            self._memos.set(key, posted)
            if old:
                await self._remove_buttons(panel.to, old.message_id)
        return SENT

    async def _show_secret(self, secret: Secret) -> None:
        """Of a table's prompts in a private chat, only the last has buttons, and only during its turn."""
        key = f"prompt:{secret.to}:{secret.table}"
        old = self._memos.get(key, _PostedPrompt)
        if old and secret.replaces_prompt and secret.picture:
            message_id = await self._post(secret)
            await self._retire(secret.to, old.message_id)
        elif old and secret.replaces_prompt and await self._edit(old.message_id, secret):
            message_id = old.message_id
            self._remember(secret, message_id)
        elif not secret.only_closes:
            message_id = await self._post(secret)
        ends_old = old and (secret.is_prompt or secret.replaces_prompt or secret.turn not in (None, old.turn))
        if secret.is_prompt:
            self._memos.set(key, _PostedPrompt(message_id, secret.turn))
        elif ends_old:
            self._memos.delete(key)
        if old and ends_old and not secret.replaces_prompt:
            await self._remove_buttons(secret.to, old.message_id)

    async def _show_card(self, card: Card) -> Outcome:
        old, key = self._card_of(card), f"card:{card.to}:{card.table}"
        digest = zlib.crc32(encode((card.text, card.buttons)))
        if (old is None and card.is_last) or (old and old.digest == digest and not card.fresh):
            # The chat shows the notice already, and its player's clock starts only once it counts as sent.
            return SENT if card.is_notice else NEEDLESS
        if old and not card.fresh and (await self._edit(old.message_id, card) or card.is_last):
            self._memos.set(key, _PostedCard(old.message_id, digest))
        else:
            message_id = await self._post(card)
            self._memos.set(key, _PostedCard(message_id, digest))
            if is_group(card.to):
                remember_card(self._memos, card.to, message_id)
            if old:
                await self._retire(card.to, old.message_id)
        if card.is_last:
            self._memos.delete(key)
        if is_group(card.to):
            await self._delete_fleeting(card.to, older_than=0 if card.is_last else FLEETING_FOR)
        return SENT

    async def _remove_card(self, card: Card) -> Outcome:
        if (old := self._card_of(card)) is None:
            return NEEDLESS
        await self._delete(card.to, old.message_id)
        self._memos.delete(f"card:{card.to}:{card.table}")
        await self._delete_fleeting(card.to, older_than=0)
        return SENT

    async def _edit(self, message_id: int, message: Message) -> bool:
        """Edit a message. Returns False if it is no longer there."""
        try:
            await self._call("editMessageText", message.to, message_id=message_id, **as_content(message))
        except BadRequest as error:
            if says(error, *MESSAGE_GONE):
                return False
            if not says(error, UNCHANGED):
                raise
        return True

    async def _retire(self, chat: str, card_id: int) -> None:
        """Remove an old card or notice. A failure is not retried, as that would repeat the new one."""
        with suppress(TelegramError):
            await self._delete(chat, card_id)

    async def _delete(self, chat: str, card_id: int) -> None:
        try:
            await self._call("deleteMessage", chat, SHORT_TIMEOUT, message_id=card_id)
        except BadRequest as error:
            if says(error, "can't be deleted"):  # It is over 48 hours old.
                await self._remove_buttons(chat, card_id)

    async def _remove_buttons(self, chat: str, message_id: int) -> None:
        """Remove a message's buttons. A failure is not retried, as a tap on an old button is refused."""
        with suppress(TelegramError):
            await self._call("editMessageReplyMarkup", chat, SHORT_TIMEOUT, message_id=message_id)

    async def _delete_fleeting(self, chat: str, older_than: float) -> None:
        posts, cutoff = self._fleeting_posts(chat), self._clock() - older_than
        if stale := [message_id for message_id, at in posts if at <= cutoff]:
            self._memos.set(f"litter:{chat}", [(message_id, at) for message_id, at in posts if at > cutoff])
            for message_id in stale:
                with suppress(TelegramError):
                    await self._call("deleteMessage", chat, SHORT_TIMEOUT, message_id=message_id)

    def _card_of(self, message: Message) -> _PostedCard | None:
        return self._memos.get(f"card:{message.to}:{message.table or ''}", _PostedCard)

    def _fleeting_posts(self, chat: str) -> list[tuple[int, float]]:
        return self._memos.get(f"litter:{chat}", list[tuple[int, float]]) or []


def _captioned(post: Post) -> dict[str, Any]:
    return {
        "chat_id": int(local_id(post.to)),
        **as_caption(post),
        "message_thread_id": post.topic,
        "disable_notification": post.silent or None,
    }


def _qr_link(post: Post) -> str | None:
    """The whole address for a post's QR code, if its text has one. `qr` itself is only a path."""
    links = (piece.ref for piece in post.text if isinstance(piece, Span) and piece.style == "link")
    return next((link for link in links if post.qr and link.endswith(post.qr)), None)


def _qr_picture(link: str) -> bytes:
    import segno  # Few processes ever need it.

    picture = io.BytesIO()
    segno.make_qr(link).save(picture, kind="png", scale=10)
    return picture.getvalue()
