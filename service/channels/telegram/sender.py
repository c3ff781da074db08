"""Sending to Telegram."""

import zlib
from collections.abc import Callable
from contextlib import suppress

from msgspec import Struct
from msgspec.structs import replace
from telegram import LinkPreviewOptions, ReplyParameters
from telegram.constants import ParseMode
from telegram.error import BadRequest, ChatMigrated, Forbidden, TelegramError

from service.app.inputs import GroupChange
from service.channels.sending import NEEDLESS, SENT, Outcome, Sender
from service.channels.telegram import TELEGRAM
from service.channels.telegram.client import (
    IN_FLIGHT,
    SEND_TIMEOUT,
    SHORT_TIMEOUT,
    TIMEOUT,
    new_bot,
)
from service.channels.telegram.markup import MAX_CAPTION, as_html, as_markup, as_pop_up
from service.channels.telegram.posts import Replies, TablePost, recent_posts, remember_card, remember_post
from service.channels.telegram.refusals import MESSAGE_GONE, UNCHANGED, change_of, is_group, says, try_again
from service.channels.telegram.settings import TelegramSettings
from service.chat.addresses import address, local_id
from service.chat.messages import Card, Message, NewButtons, Popup, Post, Secret
from service.store.channel_state import ChannelState
from service.store.codec import encode
from service.store.outboxes import Pace

ANSWER_WITHIN = 12.0
FLEETING_FOR = 60.0
_FLEETING_REMEMBERED = 20

# Telegram allows about 1 message a second in a chat, 20 a minute in a group, and 30 a second in all.
_PRIVATE_PACE = Pace(gap=1.0)
_GROUP_PACE = Pace(gap=1.0, steady_gap=4.05, burst=5)
_OVERALL_PACE = Pace(steady_gap=1 / 24, burst=4)

_NO_PREVIEW = LinkPreviewOptions(is_disabled=True)


class _PostedCard(Struct):
    message_id: int
    digest: int


class _PostedPrompt(Struct):
    message_id: int
    turn: int | None


class _BotSender(Sender):
    in_flight = IN_FLIGHT
    timeout = TIMEOUT

    def __init__(
        self, settings: TelegramSettings, channel_state: ChannelState, clock: Callable[[], float]
    ) -> None:
        self._bot, self._channel_state, self._clock = new_bot(settings, self.timeout), channel_state, clock

    async def close(self) -> None:
        await self._bot.request.shutdown()


class TapAnswerer(_BotSender):
    """Has a connection pool of its own, so that no pop-up waits for a slow message."""

    async def send(self, message: Message) -> Outcome:
        if not isinstance(message, Popup) or self._clock() - message.tapped_at > ANSWER_WITHIN:
            return Outcome("dropped", failure="too late")
        text = as_pop_up(message.text)
        try:
            await self._bot.answer_callback_query(message.tap, text or None, show_alert=message.alert or None)
        except (BadRequest, Forbidden) as error:
            return Outcome("dropped", failure=error.message)
        except TelegramError as error:
            return try_again(error)
        return SENT


class TelegramSender(_BotSender):
    pace = _OVERALL_PACE
    timeout = SEND_TIMEOUT

    def chat_pace(self, chat: str) -> Pace:
        return _GROUP_PACE if is_group(chat) else _PRIVATE_PACE

    async def send(self, message: Message) -> Outcome:
        if isinstance(message, Secret) and is_group(message.to):
            raise ValueError("a secret was addressed to a group")
        try:
            if isinstance(message, Card):
                return await (self._remove_card if message.vanishes else self._show_card)(message)
            if isinstance(message, NewButtons):
                return await self._change_buttons(message)
            if isinstance(message, Secret) and message.table:
                await self._show_secret(message)
            elif isinstance(message, Post) and message.file:
                await self._send_file(message, *message.file)
            else:
                await self._post(message)
        except ChatMigrated as moved:
            new_address = address(TELEGRAM, moved.new_chat_id)
            outcome = await self.send(replace(message, to=new_address))
            change = GroupChange(group=message.to, what="moved", subject=new_address)
            return Outcome(outcome.kind, outcome.wait, outcome.failure, change)
        except (BadRequest, Forbidden) as error:
            return Outcome("dropped", failure=error.message, news=change_of(error, message))
        except TelegramError as error:
            return try_again(error)
        return SENT

    async def _post(self, message: Message) -> int:
        card = self._card_of(message) if isinstance(message, Post) and message.points_at_card else None
        sent = await self._bot.send_message(
            int(local_id(message.to)),
            as_html(message.text),
            parse_mode=ParseMode.HTML,
            reply_markup=as_markup(message.buttons),
            message_thread_id=message.topic,
            disable_notification=message.silent or None,
            link_preview_options=_NO_PREVIEW,
            reply_parameters=ReplyParameters(card.message_id, allow_sending_without_reply=True)
            if card
            else None,
        )
        if isinstance(message, Post) and message.fleeting:
            posts = [*self._fleeting_posts(message.to), (sent.message_id, self._clock())]
            self._channel_state.set(f"litter:{message.to}", posts[-_FLEETING_REMEMBERED:])
        self._remember(message, sent.message_id)
        return sent.message_id

    def _remember(self, message: Message, message_id: int) -> None:
        """A reply to a private message that may show dice is never talk, so that one is left out."""
        is_card = isinstance(message, Card)
        is_banter = is_group(message.to) or (isinstance(message, Post) and message.speaker is not None)
        if message.table and (is_card or is_banter or message.key is not None):
            replies: Replies = "talk" if is_banter and not is_card else "command_or_talk"
            post = TablePost(message_id, message.table, replies, message.key)
            remember_post(self._channel_state, message.to, post)

    async def _send_file(self, post: Post, name: str, content: str) -> None:
        await self._bot.send_document(
            int(local_id(post.to)),
            content.encode(),
            filename=name,
            caption=as_html(post.text, MAX_CAPTION),
            parse_mode=ParseMode.HTML,
            message_thread_id=post.topic,
            disable_notification=post.silent or None,
        )

    async def _change_buttons(self, new: NewButtons) -> Outcome:
        posts = reversed(recent_posts(self._channel_state, new.to))
        post = next((each for each in posts if (each.table, each.key) == (new.table, new.key)), None)
        if post is None:
            return NEEDLESS
        try:
            await self._bot.edit_message_reply_markup(
                int(local_id(new.to)), post.message_id, reply_markup=as_markup(new.buttons)
            )
        except BadRequest as error:
            if not says(error, UNCHANGED, *MESSAGE_GONE):
                raise
        return SENT

    async def _show_secret(self, secret: Secret) -> None:
        """Of a table's prompts in a private chat, only the last has buttons, and only during its turn."""
        key = f"prompt:{secret.to}:{secret.table}"
        old = self._channel_state.get(key, _PostedPrompt)
        if old and secret.replaces_prompt and await self._edit(old.message_id, secret):
            message_id = old.message_id
            self._remember(secret, message_id)
        else:
            message_id = await self._post(secret)
        ends_old = old and (secret.is_prompt or secret.replaces_prompt or secret.turn not in (None, old.turn))
        if secret.is_prompt:
            self._channel_state.set(key, _PostedPrompt(message_id, secret.turn))
        elif ends_old:
            self._channel_state.delete(key)
        if old and ends_old and not secret.replaces_prompt:
            await self._remove_buttons(secret.to, old.message_id)

    async def _show_card(self, card: Card) -> Outcome:
        old, key = self._card_of(card), f"card:{card.to}:{card.table}"
        digest = zlib.crc32(encode((card.text, card.buttons)))
        if (old is None and card.is_last) or (old and old.digest == digest and not card.fresh):
            # The chat shows the notice already, and its player's clock starts only once it counts as sent.
            return SENT if card.is_notice else NEEDLESS
        if old and not card.fresh and (await self._edit(old.message_id, card) or card.is_last):
            self._channel_state.set(key, _PostedCard(old.message_id, digest))
        else:
            message_id = await self._post(card)
            self._channel_state.set(key, _PostedCard(message_id, digest))
            if is_group(card.to):
                remember_card(self._channel_state, card.to, message_id)
            if old:
                await self._retire(card.to, old.message_id)
        if card.is_last:
            self._channel_state.delete(key)
        if is_group(card.to):
            await self._delete_fleeting(card.to, older_than=0 if card.is_last else FLEETING_FOR)
        return SENT

    async def _remove_card(self, card: Card) -> Outcome:
        if (old := self._card_of(card)) is None:
            return NEEDLESS
        await self._delete(card.to, old.message_id)
        self._channel_state.delete(f"card:{card.to}:{card.table}")
        await self._delete_fleeting(card.to, older_than=0)
        return SENT

    async def _edit(self, message_id: int, message: Message) -> bool:
        """False if there is no such message any more."""
        try:
            await self._bot.edit_message_text(
                as_html(message.text),
                int(local_id(message.to)),
                message_id,
                parse_mode=ParseMode.HTML,
                reply_markup=as_markup(message.buttons),
                link_preview_options=_NO_PREVIEW,
            )
        except BadRequest as error:
            if says(error, *MESSAGE_GONE):
                return False
            if not says(error, UNCHANGED):
                raise
        return True

    async def _retire(self, chat: str, card_id: int) -> None:
        """Not worth a retry, which would repeat the post that came before it."""
        with suppress(TelegramError):
            await self._delete(chat, card_id)

    async def _delete(self, chat: str, card_id: int) -> None:
        try:
            await self._bot.delete_message(int(local_id(chat)), card_id, read_timeout=SHORT_TIMEOUT)
        except BadRequest as error:
            if says(error, "can't be deleted"):  # It is over 48 hours old.
                await self._remove_buttons(chat, card_id)

    async def _remove_buttons(self, chat: str, message_id: int) -> None:
        """Not worth a retry either: a tap on an old button is refused."""
        with suppress(TelegramError):
            await self._bot.edit_message_reply_markup(
                int(local_id(chat)), message_id, read_timeout=SHORT_TIMEOUT
            )

    async def _delete_fleeting(self, chat: str, older_than: float) -> None:
        posts, cutoff = self._fleeting_posts(chat), self._clock() - older_than
        if stale := [message_id for message_id, at in posts if at <= cutoff]:
            self._channel_state.set(
                f"litter:{chat}", [(message_id, at) for message_id, at in posts if at > cutoff]
            )
            for message_id in stale:
                with suppress(TelegramError):
                    await self._bot.delete_message(
                        int(local_id(chat)), message_id, read_timeout=SHORT_TIMEOUT
                    )

    def _card_of(self, message: Message) -> _PostedCard | None:
        return self._channel_state.get(f"card:{message.to}:{message.table}", _PostedCard)

    def _fleeting_posts(self, chat: str) -> list[tuple[int, float]]:
        return self._channel_state.get(f"litter:{chat}", list[tuple[int, float]]) or []
