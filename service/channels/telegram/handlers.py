"""Telegram's updates as our inputs. Only an inline query is answered here; all else is just read."""

import asyncio
import logging
import re
from collections.abc import Sequence
from typing import Any

from msgspec.structs import replace
from telegram import Bot

from service.app.inputs import GroupChange, PlayerInput, ReachChange
from service.channels.skew import Skew
from service.channels.telegram import TELEGRAM
from service.channels.telegram.admins import Admins
from service.channels.telegram.inline.mode import InlineMode
from service.channels.telegram.posts import Replies, recent_cards, recent_posts
from service.channels.telegram.updates import (
    CallbackQuery,
    Chat,
    ChatMemberUpdated,
    Message,
    Update,
    read_update,
)
from service.chat.addresses import address
from service.chat.buttons import read_button
from service.intake import STORE_ERRORS, Intake
from service.logs import log
from service.store.inboxes import Arrival
from service.store.store import Store

_logger = logging.getLogger(__name__)
_ADDRESSEE = re.compile(r"\s*(?:/\w+)?@(\w+)")
_LONGEST_TAP_ID = 64


class Handlers:
    def __init__(self, bot: Bot, intake: Intake, store: Store, skew: Skew, inline: InlineMode) -> None:
        self.bot, self._intake, self._channel_state = bot, intake, store.channel_state
        self._admins, self._skew, self._inline = Admins(bot, store.directory), skew, inline

    async def process(self, updates: Sequence[Any]) -> None:
        """Store the updates as inputs. Raises only if that failed, and Telegram should send them again."""
        # Several are read at once, as reading one may wait for Telegram or the store.
        reads = [self._read_or_skip(update) for update in updates]
        results = [await reads[0]] if len(reads) == 1 else await asyncio.gather(*reads)
        if arrivals := list(filter(None, results)):
            await asyncio.to_thread(self._store, arrivals)

    async def _read_or_skip(self, raw: Any) -> Arrival | None:
        try:
            return await self._read(read_update(raw))
        except Exception as error:
            _skip_unless_store_failed(error)
            return None

    async def _read(self, update: Update) -> Arrival | None:
        input_id, message = f"tg:{update.update_id}", update.message
        if update.callback_query:
            return await self._read_tap(update.callback_query)
        if message and (message.text or message.has_attachment):
            return await self._read_message(input_id, message)
        if message and (change := self._change_in(message)):
            return self._intake.of_channel(change, input_id, _address_of(message.chat.id))
        if update.my_chat_member and (change := _change_of(update.my_chat_member)):
            return self._intake.of_channel(change, input_id)
        return await self._inline.read(update)

    def _store(self, arrivals: Sequence[Arrival]) -> None:
        try:
            self._intake.store(arrivals)
        except Exception as error:
            _skip_unless_store_failed(error)
            # One input cannot be encoded. Store them one at a time, so that only that one is skipped.
            for arrival in arrivals if len(arrivals) > 1 else ():
                self._store([arrival])

    async def _read_tap(self, tap: CallbackQuery) -> Arrival | None:
        if len(tap.id) > _LONGEST_TAP_ID:
            return None
        # Forged data is answered like any text that means nothing.
        target, command = read_button(tap.data) or (None, "\N{REPLACEMENT CHARACTER}")
        user = tap.from_user
        said = PlayerInput(
            sender=_address_of(user.id),
            text=command,
            name=user.full_name,
            username=user.username or "",
            language=user.language_code,
            tap=tap.id,
            is_button=True,
            target=target,
        )
        if tap.message is None:
            return self._inline.read_tap(tap, said)
        chat = tap.message.chat
        said = replace(said, group=_group(chat), group_name=chat.title, topic=tap.message.topic)
        return self._intake.of_player(f"tg:tap:{tap.id}", await self._with_rights(said, user.id))

    async def _read_message(self, input_id: str, message: Message) -> Arrival | None:
        if (user := message.from_user) is None:
            return None
        # What was forwarded, or written by an inline bot, is someone else's words. It counts as a photo does.
        text = "" if message.forward_origin or message.via_bot else message.text
        chat, is_anonymous = message.chat, message.sender_chat is not None
        addressee = found[1].lower() if (found := _ADDRESSEE.match(text)) else None
        is_named = addressee == self.bot.username.lower()
        if (user.is_bot and not is_anonymous) or message.is_automatic_forward:
            return None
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
            return None
        said = PlayerInput(
            sender=_address_of(message.sender_chat.id if message.sender_chat else user.id),
            text=text,
            name=user.full_name,
            username=user.username or "",
            language=user.language_code,
            group=_group(chat),
            group_name=chat.title,
            topic=message.topic,
            sent=self._skew.on_our_clock(message.date),
            table=None if is_command and replies == "talk" and _group(chat) else table,
            is_talk=is_talk,
            replies_to_card=not (is_command or is_talk) and replies is not None,
            points_at=_person_pointed_at(message) if is_command and _group(chat) else None,
            is_anonymous=is_anonymous,
            is_addressed=is_named or _group(chat) is None,
        )
        return self._intake.of_player(input_id, await self._with_rights(said, user.id))

    def _change_in(self, status: Message) -> ReachChange | GroupChange | None:
        """What a status message changes for us, if anything."""
        here = _address_of(status.chat.id)
        if status.chat.is_private:  # A yes to the Mini App's question opens a private chat.
            return None if status.write_access_allowed is None else ReachChange(address=here, state="open")
        if status.migrate_to_chat_id:
            return GroupChange(group=here, what="moved", subject=_address_of(status.migrate_to_chat_id))
        if status.migrate_from_chat_id:
            return GroupChange(group=_address_of(status.migrate_from_chat_id), what="moved", subject=here)
        if (gone := status.left_chat_member) and gone.id == self.bot.id:
            return GroupChange(group=here, what="lost")
        if gone:
            return GroupChange(group=here, what="member_left", subject=_address_of(gone.id))
        if status.forum_topic_closed is not None:
            return GroupChange(group=here, what="lost", topic=status.topic or 0)
        if status.forum_topic_reopened is not None:
            return GroupChange(group=here, what="found", topic=status.topic or 0)
        return None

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


def _change_of(member: ChatMemberUpdated) -> ReachChange | GroupChange | None:
    """What it changes that the bot was added, removed, muted or blocked, if anything."""
    can_post, here = member.new_chat_member.can_post, _address_of(member.chat.id)
    if can_post == member.old_chat_member.can_post:
        return None
    if member.chat.is_private:
        return ReachChange(address=here, state="open" if can_post else "closed")
    language = member.from_user.language_code or ""
    return GroupChange(group=here, what="found" if can_post else "lost", subject=language)


def _skip_unless_store_failed(error: Exception) -> None:
    if isinstance(error, STORE_ERRORS):
        raise error
    log(_logger, "unusable update", logging.WARNING, error=type(error).__name__)


def _address_of(chat_id: int) -> str:
    return address(TELEGRAM, chat_id)


def _group(chat: Chat) -> str | None:
    return None if chat.is_private else _address_of(chat.id)


def _caption_or_emoji(message: Message) -> str:
    """What can be passed on of a photo or a sticker. Empty if it was forwarded."""
    words = message.caption or (message.sticker.emoji if message.sticker else "")
    return "" if message.forward_origin else words


def _person_pointed_at(message: Message) -> tuple[str, str] | None:
    people = [entity.user for entity in message.entities]
    earlier = message.reply_to_message
    # Every plain message in a topic replies to the topic's opening.
    if earlier and not (earlier.forum_topic_created or earlier.sender_chat):
        people.append(earlier.from_user)
    return next(((_address_of(user.id), user.full_name) for user in people if user and not user.is_bot), None)
