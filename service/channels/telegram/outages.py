"""Noticing that players' moves cannot reach us from Telegram, so that their clocks stop."""

import asyncio
import logging
from contextlib import suppress
from datetime import datetime
from typing import NamedTuple

from telegram import WebhookInfo
from telegram.error import Conflict, InvalidToken, RetryAfter, TelegramError

from service.channels.telegram import TELEGRAM
from service.channels.telegram.client import seconds_asked
from service.channels.telegram.registration import WebhookRefused
from service.channels.telegram.skew import Skew
from service.intake import STORE_ERRORS
from service.logs import log
from service.store.outages import OUTAGE_GAP
from service.store.store import Store

PAUSE_AFTER_FAILURE = 2.0
LOOK_AT_WEBHOOK_EVERY = 5.0
_PAUSE_AFTER_CONFLICT = 10.0
_PAUSE_AFTER_REFUSAL = 60.0
_RECENT_ERROR = 150.0
"""Telegram tries a failed delivery again within about two minutes."""

_logger = logging.getLogger(__name__)


class Trouble(NamedTuple):
    event: str
    """For the log."""
    reason: str
    """Anyone may read it, so it is in our own words."""
    detail: object = ""
    """For the log."""
    pause: float = LOOK_AT_WEBHOOK_EVERY
    level: int = logging.ERROR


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


class WebhookWatch:
    def __init__(self, url: str, store: Store, skew: Skew) -> None:
        self._url, self._clock, self._skew = url, store.clock, skew
        self._overcome: datetime | None = None
        """The time of the last error that is known to be over. Telegram goes on showing it for good."""

    def trouble_in(self, info: WebhookInfo) -> Trouble | None:
        event, failed = "Telegram cannot deliver", info.last_error_date
        if info.url != self._url:
            return Trouble(event, "the webhook was removed or replaced", "run `dicecup release`")
        if not info.pending_update_count:
            self._overcome = failed
        if failed is None or failed == self._overcome:
            return None
        if self._clock() - self._skew.on_our_clock(failed.timestamp()) > _RECENT_ERROR:
            return None
        return Trouble(event, "Telegram's calls to the webhook fail", info.last_error_message)


class OutageReports:
    """Logs each change once, but reports to the store every time, as another process may have too."""

    def __init__(self, store: Store) -> None:
        self._heartbeat, self._clock = store.heartbeat, store.clock
        self._reason: str | None = None
        self.take_over()

    def take_over(self) -> None:
        """Begin watching. Telegram counts as reachable until the last watcher's claim began to lapse."""
        self._good_at, self.is_reachable = self._clock() - OUTAGE_GAP, False

    async def cut_off(self, trouble: Trouble) -> None:
        if trouble.reason != self._reason:
            log(_logger, trouble.event, trouble.level, why=trouble.reason, detail=trouble.detail)
        self._reason, self.is_reachable = trouble.reason, False
        # No report is needed while the store is away: that is an outage of the whole service.
        with suppress(*STORE_ERRORS):
            await asyncio.to_thread(self._heartbeat.report_cut_off, TELEGRAM, self._good_at, trouble.reason)

    async def reachable(self) -> None:
        await asyncio.to_thread(self._heartbeat.report_reachable, TELEGRAM)
        if self._reason:
            log(_logger, "Telegram is back")
        self._good_at, self._reason, self.is_reachable = self._clock(), None, True
