"""Updates by webhook or by polling. Either way, only what is stored is acknowledged."""

import asyncio
import hmac
import json
import logging
from contextlib import suppress

from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response
from starlette.routing import BaseRoute, Route
from telegram.error import InvalidToken, TelegramError

from service.channels.receiving import Receiver
from service.channels.skew import Skew
from service.channels.telegram.client import BAD_TOKEN, new_bot
from service.channels.telegram.handlers import Handlers
from service.channels.telegram.inline.mode import InlineMode
from service.channels.telegram.inline.results import Results
from service.channels.telegram.outages import NOT_JSON, SECRET_HEADER, TelegramWatch, trouble_from
from service.channels.telegram.registration import WebhookRefused, register
from service.channels.telegram.settings import TelegramSettings
from service.chat.deployment import Deployment
from service.config import SettingsError
from service.intake import STORE_ERRORS, Intake
from service.logs import log
from service.store.store import Store

MAX_UPDATE = 1024 * 1024
"""An update holds the whole of the message that it replies to."""
_COMPARE_CLOCKS_EVERY = 60.0

_logger = logging.getLogger(__name__)


class TelegramReceiver(Receiver):
    watch: TelegramWatch

    def __init__(
        self, settings: TelegramSettings, store: Store, intake: Intake, deployment: Deployment
    ) -> None:
        self._settings, self._store = settings, store
        skew = Skew(store.clock)
        bot, secret = new_bot(settings, skew=skew), settings.webhook_secret or ""
        self._handlers = Handlers(bot, intake, store, skew, InlineMode(bot, intake, store, deployment))
        self._results = Results(store, deployment, secret)
        self.watch = TelegramWatch(settings, store, self._handlers, skew, self._connect)
        self._is_connected = False

    def routes(self) -> list[BaseRoute]:
        return [Route("/telegram", self._webhook, methods=["POST"]), self._results.route()]

    async def start(self) -> None:
        """Connect to Telegram. After a failure that may pass, the watch tries again."""
        try:
            await self._connect()
        except InvalidToken:
            raise SettingsError(BAD_TOKEN) from None
        except (TelegramError, WebhookRefused) as error:
            if isinstance(error, WebhookRefused) and not error.may_pass:
                raise
            await self.watch.cut_off(trouble_from(error))
        except STORE_ERRORS as error:
            log(_logger, "the store is unavailable", logging.ERROR, error=error)

    async def run(self) -> None:
        """Call Telegram to learn its time, as a process that does not watch may make no other call."""
        while self._settings.public_url:
            await asyncio.sleep(_COMPARE_CLOCKS_EVERY)
            with suppress(TelegramError):
                await self._handlers.bot.get_me()

    async def close(self) -> None:
        await self._handlers.bot.shutdown()

    async def _connect(self) -> None:
        if self._is_connected:
            return
        bot = self._handlers.bot
        await self._handlers.bot.initialize()
        await register(bot, self._settings, self._store.channel_state)
        self._is_connected = True
        log(
            _logger,
            "Telegram is on",
            bot=f"@{bot.username}",
            by="webhook" if self._settings.public_url else "polling",
        )

    async def _webhook(self, request: Request) -> Response:
        given = request.headers.get(SECRET_HEADER, "")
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
            await self._handlers.bot.initialize()
        except TelegramError:
            return PlainTextResponse("Not ready.", 503)
        try:
            update = json.loads(body)
        except (ValueError, RecursionError):
            return PlainTextResponse(NOT_JSON)
        await self._handlers.process([update])
        await self.watch.note_update()
        return Response()
