"""Sending to Telegram."""

from collections.abc import Callable

from msgspec.structs import replace
from telegram.error import BadRequest, ChatMigrated, Forbidden, TelegramError

from service.app.inputs import GroupChange
from service.channels.connections import IN_FLIGHT
from service.channels.sending import SENT, Outcome, Sender
from service.channels.telegram import INLINE, MEMO_NAMES, TELEGRAM, is_group
from service.channels.telegram.client import SEND_TIMEOUT, TIMEOUT, call, new_bot
from service.channels.telegram.delivery import Delivery
from service.channels.telegram.inline.editing import edit_inline
from service.channels.telegram.markup import as_pop_up
from service.channels.telegram.refusals import change_of, try_again
from service.channels.telegram.settings import TelegramSettings
from service.chat.addresses import address
from service.chat.messages import Message, Popup, Secret
from service.store.channel_state import ChannelState
from service.store.memos import MemoStore
from service.store.outboxes import Pace

ANSWER_WITHIN = 12.0

# Telegram allows about 1 message a second in a chat, 20 a minute in a group, and 30 a second in all.
_PRIVATE_PACE = Pace(gap=1.0)
_GROUP_PACE = Pace(gap=1.0, steady_gap=4.05, burst=5)
_OVERALL_PACE = Pace(steady_gap=1 / 24, burst=4)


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
            await call(
                self._bot,
                "answerCallbackQuery",
                callback_query_id=message.tap,
                text=text or None,
                show_alert=message.alert or None,
                url=message.url,
            )
        except (BadRequest, Forbidden) as error:
            return Outcome("dropped", failure=error.message)
        except TelegramError as error:
            return try_again(error)
        return SENT


class TelegramSender(_BotSender):
    pace = _OVERALL_PACE
    timeout = SEND_TIMEOUT
    memo_names = MEMO_NAMES
    takes_names = "marked"

    def chat_pace(self, chat: str) -> Pace:
        return _GROUP_PACE if is_group(chat) else _PRIVATE_PACE

    async def send(self, message: Message) -> Outcome:
        """Send with memos read from the store, which holds up the loop. Only a group that moved needs it."""
        return await self.send_with(message, self._channel_state)

    async def send_with(self, message: Message, memos: MemoStore) -> Outcome:
        if isinstance(message, Secret) and is_group(message.to):
            raise ValueError("a secret was addressed to a group")
        try:
            if message.to.startswith(INLINE):
                return await edit_inline(self._bot, memos, message)
            return await Delivery(self._bot, memos, self._clock).send(message)
        except ChatMigrated as moved:
            new_address = address(TELEGRAM, moved.new_chat_id)
            outcome = await self.send(replace(message, to=new_address))
            change = GroupChange(group=message.to, what="moved", subject=new_address)
            return Outcome(outcome.kind, outcome.wait, outcome.failure, change)
        except (BadRequest, Forbidden) as error:
            return Outcome("dropped", failure=error.message, news=change_of(error, message))
        except TelegramError as error:
            return try_again(error)
