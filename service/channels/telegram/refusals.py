"""What Telegram's refusals mean."""

from telegram.error import Forbidden, RetryAfter, TelegramError

from service.app.inputs import GroupChange, ReachChange
from service.channels.sending import Outcome
from service.channels.telegram import INLINE, is_group
from service.channels.telegram.client import seconds_asked
from service.chat.messages import Message

_CHAT_GONE = (
    "chat not found",
    "not enough rights",
    "have no rights",
    "have no write access",
    "need administrator rights",
    "chat_write_forbidden",
    "chat_send_plain_forbidden",
    "chat_restricted",
    "channel_private",
    "deactivated",
    "peer_id_invalid",
)
_TOPIC_GONE = ("topic_closed", "topic_deleted", "thread not found")
UNCHANGED = "message is not modified"
MESSAGE_GONE = ("message to edit not found", "message can't be edited", "message_id_invalid")


def says(error: TelegramError, *phrases: str) -> bool:
    # python-telegram-bot changes the case of descriptions.
    return any(phrase in error.message.lower() for phrase in phrases)


def try_again(error: TelegramError) -> Outcome:
    wait = seconds_asked(error) if isinstance(error, RetryAfter) else None
    return Outcome("retry", wait, failure=type(error).__name__)


def change_of(error: TelegramError, message: Message) -> ReachChange | GroupChange | None:
    if isinstance(error, Forbidden) or says(error, *_CHAT_GONE):
        if is_group(message.to):
            return GroupChange(group=message.to, what="lost")
        return ReachChange(address=message.to, state="closed")
    if message.to.startswith(INLINE) and says(error, *MESSAGE_GONE):
        return GroupChange(group=message.to, what="lost")
    if says(error, *_TOPIC_GONE):
        return GroupChange(group=message.to, what="lost", topic=message.topic or 0)
    return None
