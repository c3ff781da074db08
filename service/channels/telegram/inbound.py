"""Updates by webhook or by polling. Either way, only what is stored is acknowledged."""

import asyncio
import hmac
import json
import logging
import secrets

from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response
from starlette.routing import BaseRoute, Route
from telegram.error import Conflict, InvalidToken, RetryAfter, TelegramError

from service.channels.receiving import MAX_BODY, Receiver
from service.channels.telegram.client import BAD_TOKEN, new_bot, seconds_asked
from service.channels.telegram.handlers import UPDATES_WANTED, Handlers
from service.channels.telegram.registration import register
from service.channels.telegram.settings import TelegramSettings
from service.config import SettingsError
from service.intake import STORE_ERRORS, Intake
from service.logs import log
from service.store.store import Store

LONG_POLL = 25
_PAUSE_AFTER_FAILURE = 2.0
_PAUSE_AFTER_CONFLICT = 10.0

_logger = logging.getLogger(__name__)


class TelegramReceiver(Receiver):
    def __init__(self, settings: TelegramSettings, store: Store, intake: Intake) -> None:
        self._settings, self._store = settings, store
        self._handlers = Handlers(new_bot(settings), intake, store.channel_state)
        self._is_connected = False
        self._offset: int | None = None

    def routes(self) -> list[BaseRoute]:
        return [Route("/telegram", self._webhook, methods=["POST"], max_body_size=MAX_BODY)]

    async def start(self) -> None:
        try:
            await self._connect()
        except InvalidToken:
            raise SettingsError(BAD_TOKEN) from None
        except (TelegramError, *STORE_ERRORS) as error:
            # The other channels can go on meanwhile.
            log(_logger, "cannot reach Telegram yet", logging.WARNING, error=error)

    async def run(self) -> None:
        while not self._is_connected:
            await asyncio.sleep(_PAUSE_AFTER_FAILURE)
            try:
                await self._connect()
            except (TelegramError, *STORE_ERRORS) as error:
                log(_logger, "cannot reach Telegram yet", logging.WARNING, error=error)
        if not self._settings.public_url:
            await self._poll_while_elected()

    async def close(self) -> None:
        await self._handlers.application.shutdown()
        await self._handlers.bot.shutdown()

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
        body = await request.body()
        try:
            await self._handlers.application.initialize()
        except TelegramError:
            return PlainTextResponse("Not ready.", 503)
        # Any other answer than 200 would block this chat's updates, so what we cannot use gets 200 too.
        try:
            update = json.loads(body)
        except (ValueError, RecursionError):
            return PlainTextResponse("Ignored: not JSON.")
        await self._handlers.process(update)
        return Response()

    async def _poll_while_elected(self) -> None:
        """Telegram allows one poller, however many web processes there are."""
        me = secrets.token_hex(8)
        polling: asyncio.Task[None] | None = None
        try:
            while True:
                try:
                    is_elected = await asyncio.to_thread(self._store.heartbeat.claim, "poller", me)
                except STORE_ERRORS:
                    is_elected = False
                if is_elected and (polling is None or polling.done()):
                    polling = asyncio.create_task(self._poll())
                elif polling and not is_elected:
                    polling.cancel()
                await asyncio.sleep(1)
        finally:
            if polling:
                polling.cancel()

    async def _poll(self) -> None:
        bot = self._handlers.bot
        while True:
            try:
                updates = await bot.get_updates(
                    self._offset, timeout=LONG_POLL, allowed_updates=UPDATES_WANTED
                )
                # That confirmed the earlier ones. An offset kept longer could skip updates, as their ids
                # start again at random after a quiet week.
                self._offset = None
                for update in updates:
                    await self._handlers.process(update)
                    self._offset = update.update_id + 1
            except Conflict:
                advice = "another program polls with this token, or has set a webhook; stop it"
                log(_logger, "cannot poll Telegram", logging.ERROR, advice=advice)
                await asyncio.sleep(_PAUSE_AFTER_CONFLICT)
            except (TelegramError, *STORE_ERRORS) as error:
                log(_logger, "polling failed", logging.WARNING, error=error)
                await asyncio.sleep(
                    seconds_asked(error) if isinstance(error, RetryAfter) else _PAUSE_AFTER_FAILURE
                )
