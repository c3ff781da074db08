"""Telegram's watch: polling for updates, or else finding out whether the webhook gets them."""

import asyncio
import logging
import math
from collections.abc import Awaitable, Callable
from contextlib import suppress

from telegram import WebhookInfo
from telegram.error import Conflict, InvalidToken, RetryAfter, TelegramError

from service.channels import connections
from service.channels.skew import ROUNDING, Skew
from service.channels.telegram import TELEGRAM
from service.channels.telegram.client import SHORT_TIMEOUT, seconds_asked
from service.channels.telegram.handlers import Handlers
from service.channels.telegram.polling import LONG_POLL, Poller
from service.channels.telegram.registration import WebhookRefused, webhook_url
from service.channels.telegram.settings import TelegramSettings
from service.channels.watching import PAUSE_AFTER_FAILURE, Trouble, Watch
from service.intake import STORE_ERRORS
from service.store.store import Store

LOOK_AT_WEBHOOK_EVERY = 5.0
SECRET_HEADER = "X-Telegram-Bot-Api-Secret-Token"
NOT_JSON = "Ignored: not JSON."
"""The webhook's answer to an empty call, by which a probe knows that it has reached us."""
_PAUSE_AFTER_CONFLICT = 10.0
_PAUSE_AFTER_REFUSAL = 60.0
_TAP_SURELY_KEPT = 140.0
"""Telegram drops a tap that it cannot deliver after 150 seconds, and tries a failed update again sooner."""
_DELIVERY_TAKES_AT_MOST = 75.0
"""Telegram gives up on a call to the webhook after a minute, and then shows an error."""
_STALLED_AFTER = 15.0
_RECEIVED_KEY = "telegram:received"
_UNDELIVERED = "Telegram cannot deliver"


def trouble_from(error: TelegramError | WebhookRefused) -> Trouble:
    match error:
        case WebhookRefused():
            reason = "Telegram refuses PUBLIC_URL"
            return Trouble(reason, reason, error, _PAUSE_AFTER_REFUSAL)
        case InvalidToken():
            reason = "Telegram refuses TELEGRAM_BOT_TOKEN"
            return Trouble(reason, reason, "copy it again from @BotFather", _PAUSE_AFTER_CONFLICT)
        case Conflict():
            reason = "another program polls with this token, or has set a webhook"
            return Trouble("cannot poll Telegram", reason, "stop it", _PAUSE_AFTER_CONFLICT)
    pause = seconds_asked(error) if isinstance(error, RetryAfter) else PAUSE_AFTER_FAILURE
    return Trouble("cannot reach Telegram", "Telegram does not answer", error, pause, logging.WARNING)


class TelegramWatch(Watch):
    prefix, is_back = TELEGRAM, "Telegram is back"
    long_poll = LONG_POLL

    def __init__(
        self,
        settings: TelegramSettings,
        store: Store,
        handlers: Handlers,
        skew: Skew,
        connect: Callable[[], Awaitable[None]],
    ) -> None:
        super().__init__(store)
        self._url, self._secret = webhook_url(settings), settings.webhook_secret or ""
        self._bot, self._poller, self._skew, self._connect = handlers.bot, Poller(handlers), skew, connect
        self._has_polled = False
        self._looked_at = self._received_at = self._shared_at = -math.inf

    async def check(self) -> float:
        try:
            await self._connect()
            return await (self._look_at_webhook() if self._url else self._poll())
        except (TelegramError, WebhookRefused) as error:
            return await self.cut_off(trouble_from(error))

    async def note_update(self) -> None:
        """Note that the webhook has got an update. If another process watches, tell it, once a second."""
        self._received_at = now = self.store.clock()
        is_watching = abs(now - self._looked_at) < 2 * LOOK_AT_WEBHOOK_EVERY
        if not is_watching and abs(now - self._shared_at) >= 1:
            self._shared_at = now
            with suppress(*STORE_ERRORS):
                await asyncio.to_thread(self.store.channel_state.set, _RECEIVED_KEY, now)

    async def _poll(self) -> float:
        # An outage ends with the first answer that leaves no backlog, so that one is not waited for.
        wait, asked_at = self.long_poll if self._has_polled and not self.trouble else 0, self.store.clock()
        count = await self._poller.poll(wait)
        if count is not None:
            # Telegram ends a poll early for an update, so an empty one vouches for its whole wait.
            until = asked_at if count else min(asked_at + wait, self.store.clock())
            await self.reachable(until, may_wait=count > 0)
            self._has_polled = True
        return 0.0

    async def _look_at_webhook(self) -> float:
        self._looked_at = asked_at = self.store.clock()
        info = await self._bot.get_webhook_info(read_timeout=SHORT_TIMEOUT)
        verdict = await self._judge(info, asked_at)
        if isinstance(verdict, Trouble):
            return await self.cut_off(verdict)
        if verdict is not None:
            await self.reachable(verdict)
        return LOOK_AT_WEBHOOK_EVERY

    async def _judge(self, info: WebhookInfo, now: float) -> Trouble | float | None:
        """What is wrong, or the moment up to which every update has reached us, or None if it is unclear."""
        if info.url != self._url:
            return Trouble(_UNDELIVERED, "the webhook was removed or replaced", "run `dicecup release`")
        proven = await self.proven_until()
        elsewhere = await asyncio.to_thread(self.store.channel_state.get, _RECEIVED_KEY, float)
        received = max(self._received_at, elsewhere or 0.0)
        failed = self._skew.on_our_clock(info.last_error_date.timestamp()) if info.last_error_date else 0.0
        # Telegram goes on showing its last error for good.
        has_failed = failed + ROUNDING > proven
        failing = Trouble(_UNDELIVERED, "Telegram's calls to the webhook fail", info.last_error_message)
        if not info.pending_update_count:
            # After an error the queue may be empty only because a tap was dropped from it.
            worked = max(proven, received if received + ROUNDING > failed else 0.0)
            is_sure = not has_failed or now - worked < _TAP_SURELY_KEPT
            return now if is_sure or await self._answers_at_own_address() else failing
        if has_failed and now - failed < _TAP_SURELY_KEPT:
            return failing
        if now - received < _STALLED_AFTER:  # A busy service may never see an empty queue.
            return now - _DELIVERY_TAKES_AT_MOST
        stalled = Trouble(_UNDELIVERED, "updates wait at Telegram, and none arrives")
        return stalled if now - max(proven, received) > _STALLED_AFTER else None

    async def _answers_at_own_address(self) -> bool:
        answer = await connections.ask_once(
            "POST", self._url, SHORT_TIMEOUT, headers={SECRET_HEADER: self._secret}
        )
        return answer is not None and answer.body == NOT_JSON.encode()
