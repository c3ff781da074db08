"""Telegram's updates as our inputs. Only an inline query is answered here; all else is just read."""

import asyncio
import logging
import re
from collections.abc import Sequence
from contextvars import ContextVar
from typing import Any

from msgspec.structs import replace
from telegram import Bot, Chat, ChatMember, ChatMemberRestricted, Message, MessageEntity, Update
from telegram.ext import (
    Application,
    CallbackQueryHandler,
    ChatMemberHandler,
    MessageHandler,
    TypeHandler,
    filters,
)

from service.app.inputs import GroupChange, PlayerInput, ReachChange
from service.channels.skew import Skew
from service.channels.telegram import TELEGRAM
from service.channels.telegram.admins import Admins
from service.channels.telegram.inline.updates import InlineMode
from service.channels.telegram.posts import Replies, recent_cards, recent_posts
from service.chat.addresses import address
from service.chat.buttons import read_button
from service.intake import STORE_ERRORS, Intake
from service.logs import log
from service.store.inboxes import Arrival
from service.store.store import Store

UPDATES_WANTED = [
    Update.MESSAGE,
    Update.CALLBACK_QUERY,
    Update.MY_CHAT_MEMBER,
    Update.INLINE_QUERY,
    Update.CHOSEN_INLINE_RESULT,
    Update.GUEST_MESSAGE,
]

_logger = logging.getLogger(__name__)
_ADDRESSEE = re.compile(r"\s*(?:/\w+)?@(\w+)")
_LONGEST_TAP_ID = 64
_results: ContextVar[list[Arrival | Exception]] = ContextVar("results")
"""What the handlers made of the update in hand. `process_update` drops their results and their errors."""


class Handlers:
    def __init__(self, bot: Bot, intake: Intake, store: Store, skew: Skew, inline: InlineMode) -> None:
        self.bot, self._intake, self._channel_state = bot, intake, store.channel_state
        self._admins, self._skew, self._inline = Admins(bot, store.directory), skew, inline
        self.application = Application.builder().bot(bot).updater(None).job_queue(None).build()
        # Editing a message must not make its move a second time.
        new = filters.UpdateType.MESSAGE
        self.application.add_handler(CallbackQueryHandler(self._on_tap))
        self.application.add_handler(ChatMemberHandler(self._on_membership))
        # Text goes first, as the filter for status updates is forty checks.
        self.application.add_handler(MessageHandler(new & filters.TEXT, self._on_message))
        allowed = new & filters.StatusUpdate.WRITE_ACCESS_ALLOWED
        self.application.add_handler(MessageHandler(allowed, self._on_leave_to_write))
        self.application.add_handler(MessageHandler(new & filters.StatusUpdate.ALL, self._on_group_change))
        self.application.add_handler(MessageHandler(new, self._on_message))
        self.application.add_handler(TypeHandler(Update, self._on_inline))
        self.application.add_error_handler(_keep_failure)

    async def process(self, updates: Sequence[dict[str, Any]]) -> None:
        """Store the updates as inputs. Raises only if that failed, and Telegram should send them again."""
        # Read them all at once: reading one may wait for Telegram or the store.
        results = await asyncio.gather(*map(self._read, updates))
        if arrivals := [arrival for result in results for arrival in result]:
            await asyncio.to_thread(self._store, arrivals)

    async def _read(self, update: dict[str, Any]) -> list[Arrival]:
        results: list[Arrival | Exception] = []
        _results.set(results)
        try:
            await self.application.process_update(Update.de_json(_trimmed(update), self.bot))
        except Exception as malformed:
            results.append(malformed)
        for result in results:
            if isinstance(result, Exception):
                _skip_unless_store_failed(result)
        return [result for result in results if isinstance(result, Arrival)]

    def _store(self, arrivals: Sequence[Arrival]) -> None:
        try:
            self._intake.store(arrivals)
        except Exception as error:
            _skip_unless_store_failed(error)
            # One input cannot be encoded. Store them one at a time, so that only that one is skipped.
            for arrival in arrivals if len(arrivals) > 1 else ():
                self._store([arrival])

    async def _on_tap(self, update: Update, _: object) -> None:
        tap = update.callback_query
        if tap is None or len(tap.id) > _LONGEST_TAP_ID:
            return
        # Forged data is answered like any text that means nothing.
        target, command = read_button(tap.data or "") or (None, "\N{REPLACEMENT CHARACTER}")
        user = tap.from_user
        said = PlayerInput(
            sender=_address_of(user.id),
            text=command,
            name=user.full_name,
            username=_optional_text(user.username) or "",
            language=_optional_text(user.language_code),
            tap=str(tap.id),
            is_button=True,
            target=target,
        )
        if tap.message is None:
            _results.get().extend(self._inline.read_tap(tap, said))
            return
        chat, topic = tap.message.chat, _topic(tap.message) if isinstance(tap.message, Message) else None
        said = replace(said, group=_group(chat), group_name=_title(chat), topic=topic)
        said = await self._with_rights(said, user.id)
        _keep(self._intake.of_player(f"tg:tap:{tap.id}", said))

    async def _on_inline(self, update: Update, _: object) -> None:
        _results.get().extend(await self._inline.read(update))

    async def _on_message(self, update: Update, _: object) -> None:
        message = update.message
        if message is None or (user := message.from_user) is None:
            return
        # What was forwarded, or written by an inline bot, is someone else's words. It counts as a photo does.
        text = "" if message.forward_origin or message.via_bot else message.text or ""
        chat, is_anonymous = message.chat, message.sender_chat is not None
        addressee = found[1].lower() if (found := _ADDRESSEE.match(text)) else None
        is_named = addressee == self.bot.username.lower()
        if (user.is_bot and not is_anonymous) or message.is_automatic_forward:
            return
        has_slash = text.lstrip().startswith("/")
        table, replies = None, None
        if message.reply_to_message and (text or _caption_or_emoji(message)):
            table, replies = await asyncio.to_thread(self._replied_to, message)
        if replies and not text:  # A caption might be meant as a joke, so it is never a move.
            text, replies = _caption_or_emoji(message), "talk"
        is_command = is_named or has_slash or (is_anonymous and replies == "command_or_talk")
        is_talk = not is_command and replies is not None and (replies == "talk" or addressee is not None)
        is_ours = is_named or (addressee is None if is_command else replies is not None and not is_anonymous)
        if _group(chat) and not is_ours:
            return
        said = PlayerInput(
            sender=_address_of(message.sender_chat.id if message.sender_chat else user.id),
            text=text,
            name=user.full_name,
            username=_optional_text(user.username) or "",
            language=_optional_text(user.language_code),
            group=_group(chat),
            group_name=_title(chat),
            topic=_topic(message),
            sent=self._skew.on_our_clock(message.date.timestamp()),
            table=None if is_command and replies == "talk" and _group(chat) else table,
            is_talk=is_talk,
            replies_to_card=not (is_command or is_talk) and replies is not None,
            points_at=_person_pointed_at(message) if is_command and _group(chat) else None,
            is_anonymous=is_anonymous,
            is_addressed=is_named or _group(chat) is None,
        )
        said = await self._with_rights(said, user.id)
        _keep(self._intake.of_player(_id_of(update), said))

    async def _on_leave_to_write(self, update: Update, _: object) -> None:
        """A player has said yes to the Mini App's question, which opens their private chat."""
        if update.message and update.message.chat.type == Chat.PRIVATE:
            change = ReachChange(address=_address_of(update.message.chat.id), state="open")
            _keep(self._intake.of_channel(change, _id_of(update)))

    async def _on_group_change(self, update: Update, _: object) -> None:
        message = update.message
        if message is None or (group := _group(message.chat)) is None:
            return
        if message.migrate_to_chat_id:
            change = GroupChange(group=group, what="moved", subject=_address_of(message.migrate_to_chat_id))
        elif message.migrate_from_chat_id:
            change = GroupChange(group=_address_of(message.migrate_from_chat_id), what="moved", subject=group)
        elif (gone := message.left_chat_member) and gone.id == self.bot.id:
            change = GroupChange(group=group, what="lost")
        elif gone:
            change = GroupChange(group=group, what="member_left", subject=_address_of(gone.id))
        elif message.forum_topic_closed:
            change = GroupChange(group=group, what="lost", topic=_topic(message) or 0)
        elif message.forum_topic_reopened:
            change = GroupChange(group=group, what="found", topic=_topic(message) or 0)
        else:
            return
        _keep(self._intake.of_channel(change, _id_of(update), group))

    async def _on_membership(self, update: Update, _: object) -> None:
        member = update.my_chat_member
        if member is None or (can_post := _can_post(member.new_chat_member)) == _can_post(
            member.old_chat_member
        ):
            return
        change: ReachChange | GroupChange
        if group := _group(member.chat):
            language = _optional_text(member.from_user.language_code) or ""
            change = GroupChange(group=group, what="found" if can_post else "lost", subject=language)
        elif member.chat.type == Chat.PRIVATE:
            change = ReachChange(address=_address_of(member.chat.id), state="open" if can_post else "closed")
        else:
            return
        _keep(self._intake.of_channel(change, _id_of(update)))

    def _replied_to(self, message: Message) -> tuple[str | None, Replies | None]:
        """The table whose post it replies to, and what that makes it. A reply to a group's reveal is
        talk, even if it reads like a move."""
        earlier = message.reply_to_message
        if earlier is None or earlier.from_user is None or earlier.from_user.id != self.bot.id:
            return None, None
        chat = _address_of(message.chat.id)
        for post in recent_posts(self._channel_state, chat):
            if post.message_id == earlier.message_id:
                return post.table, post.replies
        is_card = earlier.message_id in recent_cards(self._channel_state, chat)
        return None, "command_or_talk" if is_card else None

    async def _with_rights(self, said: PlayerInput, user_id: int) -> PlayerInput:
        if said.group is None:
            return replace(said, admin_of=await self._admins.admin_of(user_id, said.text))
        if said.is_anonymous:
            return replace(said, is_admin=said.sender == said.group)
        return replace(said, is_admin=await self._admins.is_admin(user_id, said.text, said.group))


def _trimmed(update: dict[str, Any]) -> dict[str, Any]:
    """The update without the markup of the message tapped or replied to. That halves the time to parse it."""
    for kind, field in (("callback_query", "message"), ("message", "reply_to_message")):
        if earlier := update.get(kind, {}).get(field):
            for unread in ("reply_markup", "entities", "reply_to_message"):
                earlier.pop(unread, None)
    return update


def _keep(result: Arrival | Exception) -> None:
    _results.get().append(result)


async def _keep_failure(_: object, context: Any) -> None:
    _keep(context.error)


def _skip_unless_store_failed(error: Exception) -> None:
    if isinstance(error, STORE_ERRORS):
        raise error
    log(_logger, "unusable update", logging.WARNING, error=type(error).__name__)


def _id_of(update: Update) -> str:
    return f"tg:{int(update.update_id)}"


def _address_of(chat_id: int) -> str:
    return address(TELEGRAM, int(chat_id))


def _optional_text(value: object) -> str | None:
    return value[:35] if isinstance(value, str) and value.isascii() else None


def _group(chat: Chat) -> str | None:
    return None if chat.type == Chat.PRIVATE else _address_of(chat.id)


def _title(chat: Chat) -> str:
    return chat.title if isinstance(chat.title, str) else ""


def _caption_or_emoji(message: Message) -> str:
    """What can be passed on of a photo or a sticker. Empty if it was forwarded."""
    words = message.caption or (message.sticker.emoji if message.sticker else None)
    return words if isinstance(words, str) and not message.forward_origin else ""


def _person_pointed_at(message: Message) -> tuple[str, str] | None:
    people = [entity.user for entity in message.entities if entity.type == MessageEntity.TEXT_MENTION]
    earlier = message.reply_to_message
    # Every plain message in a topic replies to the topic's opening.
    if earlier and not (earlier.forum_topic_created or earlier.sender_chat):
        people.append(earlier.from_user)
    return next(((_address_of(user.id), user.full_name) for user in people if user and not user.is_bot), None)


def _topic(message: Message) -> int | None:
    # Outside forums the same field marks ordinary reply threads.
    return int(message.message_thread_id) if message.is_topic_message and message.message_thread_id else None


def _can_post(member: ChatMember) -> bool:
    if isinstance(member, ChatMemberRestricted):
        return member.is_member and member.can_send_messages
    return member.status not in (ChatMember.LEFT, ChatMember.BANNED)
