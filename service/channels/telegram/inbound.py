"""Updates by webhook or by polling. Either way, only what is stored is acknowledged."""

import asyncio
import hmac
import json
import logging
import secrets
from contextlib import suppress

from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response
from starlette.routing import BaseRoute, Route
from telegram.error import InvalidToken, TelegramError

from service.channels.receiving import Receiver
from service.channels.telegram.client import BAD_TOKEN, SHORT_TIMEOUT, new_bot
from service.channels.telegram.handlers import Handlers
from service.channels.telegram.outages import (
    LOOK_AT_WEBHOOK_EVERY,
    PAUSE_AFTER_FAILURE,
    OutageReports,
    WebhookWatch,
    trouble_from,
)
from service.channels.telegram.polling import LONG_POLL, Poller
from service.channels.telegram.registration import WebhookRefused, register, webhook_url
from service.channels.telegram.settings import TelegramSettings
from service.channels.telegram.skew import Skew
from service.config import SettingsError
from service.intake import STORE_ERRORS, Intake
from service.logs import log
from service.store.store import Store

MAX_UPDATE = 1024 * 1024
"""An update holds the whole of the message that it replies to."""
_COMPARE_CLOCKS_EVERY = 60.0

_logger = logging.getLogger(__name__)


class TelegramReceiver(Receiver):
    def __init__(self, settings: TelegramSettings, store: Store, intake: Intake) -> None:
        self._settings, self._store = settings, store
        skew = Skew(store.clock)
        self._handlers = Handlers(new_bot(settings, skew=skew), intake, store, skew)
        self._poller = Poller(self._handlers)
        self._watch = WebhookWatch(webhook_url(settings), store, skew)
        self._reports = OutageReports(store)
        self._is_connected = False

    def routes(self) -> list[BaseRoute]:
        return [Route("/telegram", self._webhook, methods=["POST"])]

    async def start(self) -> None:
        """Connect to Telegram. After a failure that may pass, `run` tries again while the others go on."""
        try:
            await self._connect()
        except InvalidToken:
            raise SettingsError(BAD_TOKEN) from None
        except (TelegramError, WebhookRefused) as error:
            if isinstance(error, WebhookRefused) and not error.may_pass:
                raise
            await self._reports.cut_off(trouble_from(error))
        except STORE_ERRORS as error:
            log(_logger, "the store is unavailable", logging.ERROR, error=error)

    async def run(self) -> None:
        async with asyncio.TaskGroup() as tasks:
            tasks.create_task(self._check_while_elected())
            tasks.create_task(self._compare_clocks())

    async def close(self) -> None:
        await self._handlers.application.shutdown()
        await self._handlers.bot.shutdown()

    async def check(self, long_poll: int = LONG_POLL) -> float:
        """Poll once, or look at the webhook, and report how it went. Returns the seconds until next time."""
        try:
            if not self._is_connected:
                await self._connect()
            return await (self._look_at_webhook() if self._settings.public_url else self._poll(long_poll))
        except (TelegramError, WebhookRefused) as error:
            await self._reports.cut_off(trouble := trouble_from(error))
            return trouble.pause
        except STORE_ERRORS as error:
            log(_logger, "the store is unavailable", logging.ERROR, error=error)
            return PAUSE_AFTER_FAILURE

    async def _poll(self, long_poll: int) -> float:
        # An outage ends with the first answer that leaves no backlog, so that one is not waited for.
        if await self._poller.poll(long_poll if self._reports.is_reachable else 0):
            await self._reports.reachable()
        return 0.0

    async def _look_at_webhook(self) -> float:
        info = await self._handlers.bot.get_webhook_info(read_timeout=SHORT_TIMEOUT)
        trouble = self._watch.trouble_in(info)
        await (self._reports.cut_off(trouble) if trouble else self._reports.reachable())
        return LOOK_AT_WEBHOOK_EVERY

    async def _connect(self) -> None:
        bot = self._handlers.bot
        await self._handlers.application.initialize()
        await register(bot, self._settings, self._store.channel_state)
        self._is_connected = True
        log(
            _logger,
            "Telegram is on",
            bot=f"@{bot.username}",
            by="webhook" if self._settings.public_url else "polling",
        )

    async def _webhook(self, request: Request) -> Response:
        given = request.headers.get("x-telegram-bot-api-secret-token", "")
        if not hmac.compare_digest(given.encode(), (self._settings.webhook_secret or "").encode()):
            return PlainTextResponse("Wrong secret token.", 403)
        # Any other answer than 200 would block this chat's updates, so what we cannot use gets 200 too.
        body = bytearray()
        async for chunk in request.stream():
            body += chunk
            if len(body) > MAX_UPDATE:
                log(_logger, "unusable update", logging.WARNING, error="over 1 MB")
                return PlainTextResponse("Ignored: too large.")
        try:
            await self._handlers.application.initialize()
        except TelegramError:
            return PlainTextResponse("Not ready.", 503)
        try:
            update = json.loads(body)
        except (ValueError, RecursionError):
            return PlainTextResponse("Ignored: not JSON.")
        await self._handlers.process([update])
        return Response()

    async def _check_while_elected(self) -> None:
        """Poll, or watch the webhook, while this process holds the claim. Telegram allows one poller."""
        me = secrets.token_hex(8)
        checking: asyncio.Task[None] | None = None
        try:
            while True:
                try:
                    is_elected = await asyncio.to_thread(self._store.heartbeat.claim, "poller", me)
                except STORE_ERRORS:
                    is_elected = False
                if is_elected and (checking is None or checking.done()):
                    checking = asyncio.create_task(self._keep_checking())
                elif checking and not is_elected:
                    checking.cancel()
                await asyncio.sleep(1)
        finally:
            if checking:
                checking.cancel()

    async def _keep_checking(self) -> None:
        self._reports.take_over()
        while True:
            await asyncio.sleep(await self.check())

    async def _compare_clocks(self) -> None:
        """Call Telegram to learn its time, as a process that is not elected may make no other call."""
        while self._settings.public_url:
            await asyncio.sleep(_COMPARE_CLOCKS_EVERY)
            with suppress(TelegramError):
                await self._handlers.bot.get_me()
