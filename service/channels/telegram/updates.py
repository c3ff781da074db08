"""The parts of Telegram's updates that we read, under the Bot API's own names.

python-telegram-bot's objects and its `Application` would be a third of the web process's work.
"""

from typing import Any

import msgspec
from msgspec import Struct, field
from telegram.constants import ChatMemberStatus, ChatType, MessageAttachmentType

_ATTACHMENTS = frozenset(MessageAttachmentType)
_LONGEST_TAG = 35

_Marker = dict[str, Any] | None
"""An object of which we only ask whether it is there."""


class User(Struct):
    id: int
    first_name: str
    last_name: str = ""
    is_bot: bool = False
    username: str | None = None
    language_code: str | None = None

    def __post_init__(self) -> None:
        self.username, self.language_code = _tag(self.username), _tag(self.language_code)

    @property
    def full_name(self) -> str:
        return f"{self.first_name} {self.last_name}" if self.last_name else self.first_name


class Chat(Struct):
    id: int
    type: str
    title: str = ""

    @property
    def is_private(self) -> bool:
        return self.type == ChatType.PRIVATE


class Entity(Struct):
    user: User | None = None
    """Whom a mention without an @ names."""


class Sticker(Struct):
    emoji: str = ""


class Message(Struct):
    message_id: int
    date: int
    chat: Chat
    from_user: User | None = field(name="from", default=None)
    sender_chat: Chat | None = None
    text: str = ""
    entities: list[Entity] = []
    caption: str = ""
    sticker: Sticker | None = None
    reply_to_message: "Message | None" = None
    message_thread_id: int | None = None
    is_topic_message: bool = False
    is_automatic_forward: bool = False
    forward_origin: _Marker = None
    via_bot: _Marker = None
    guest_query_id: str | None = None
    migrate_to_chat_id: int | None = None
    migrate_from_chat_id: int | None = None
    left_chat_member: User | None = None
    write_access_allowed: _Marker = None
    forum_topic_created: _Marker = None
    forum_topic_closed: _Marker = None
    forum_topic_reopened: _Marker = None
    has_attachment: bool = False
    """Ours: whether it is a photo, a sticker or the like. With neither that nor text, it is a status."""

    @property
    def topic(self) -> int | None:
        # Outside forums the same field marks ordinary reply threads.
        return self.message_thread_id or None if self.is_topic_message else None


class CallbackQuery(Struct):
    id: str
    chat_instance: str
    from_user: User = field(name="from")
    data: str = ""
    message: Message | None = None
    inline_message_id: str = ""


class ChatMember(Struct):
    status: str
    is_member: bool = True
    can_send_messages: bool = True
    """Only a restricted member has these two."""

    @property
    def can_post(self) -> bool:
        is_gone = self.status in (ChatMemberStatus.LEFT, ChatMemberStatus.BANNED)
        return self.is_member and self.can_send_messages and not is_gone


class ChatMemberUpdated(Struct):
    chat: Chat
    old_chat_member: ChatMember
    new_chat_member: ChatMember
    from_user: User = field(name="from")


class InlineQuery(Struct):
    id: str
    query: str
    from_user: User = field(name="from")


class ChosenInlineResult(Struct):
    result_id: str
    from_user: User = field(name="from")
    inline_message_id: str = ""


class Update(Struct):
    """An edited message is left out, as it must not make its move a second time."""

    update_id: int
    message: Message | None = None
    callback_query: CallbackQuery | None = None
    my_chat_member: ChatMemberUpdated | None = None
    inline_query: InlineQuery | None = None
    chosen_inline_result: ChosenInlineResult | None = None
    guest_message: Message | None = None


UPDATES_WANTED = [name for name in Update.__struct_fields__ if name != "update_id"]


def read_update(raw: Any) -> Update:
    """Raises `msgspec.ValidationError`."""
    update = msgspec.convert(raw, Update)
    if update.message:
        update.message.has_attachment = not _ATTACHMENTS.isdisjoint(raw["message"])
    return update


def _tag(text: str | None) -> str | None:
    return text[:_LONGEST_TAG] if text is not None and text.isascii() else None
