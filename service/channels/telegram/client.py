"""What sending and receiving share: the `Bot`."""

import json
import os
from datetime import timedelta
from functools import cache
from ssl import SSLContext
from typing import Any
from urllib.parse import urlencode

import httpx
from telegram import Bot
from telegram.error import RetryAfter
from telegram.request import HTTPXRequest

from service.channels.telegram.connections import Connections
from service.channels.telegram.settings import TelegramSettings
from service.channels.telegram.skew import Skew

IN_FLIGHT = 16
"""Far more than Telegram's 30 messages a second need."""
TIMEOUT = 10.0
SEND_TIMEOUT = 30.0
"""A call that we give up on may still take effect, and its retry would then post a second message."""
SHORT_TIMEOUT = 4.0
"""For calls that are safe to give up on, and that something waits for."""
BAD_TOKEN = "TELEGRAM_BOT_TOKEN was refused by Telegram. Copy it again from @BotFather."

# Without this, python-telegram-bot warns at every `retry_after` that it will become a timedelta.
os.environ.setdefault("PTB_TIMEDELTA", "1")


def new_bot(settings: TelegramSettings, timeout: float = TIMEOUT, skew: Skew | None = None) -> Bot:
    assert settings.telegram_bot_token, "Telegram is off"
    return Bot(
        settings.telegram_bot_token,
        base_url=f"{settings.telegram_api_url}/bot",
        request=Connections([_connection(timeout, skew) for _ in range(IN_FLIGHT)]),
        get_updates_request=_connection(timeout, skew),
    )


async def call_unparsed(bot: Bot, method: str, seconds: float = TIMEOUT, /, **parameters: object) -> Any:
    """The result as plain JSON. `Bot.do_api_request` would warn of any method that the library knows."""
    query = urlencode({name: json.dumps(value) for name, value in parameters.items()})
    return await bot.request.post(f"{bot.base_url}/{method}?{query}", read_timeout=seconds)


def _connection(timeout: float, skew: Skew | None) -> HTTPXRequest:
    timeouts: dict[str, Any] = dict.fromkeys(("read_timeout", "write_timeout", "pool_timeout"), timeout)
    options = {"verify": _trusted_roots(), "event_hooks": skew and skew.event_hooks()}
    return HTTPXRequest(1, httpx_kwargs=options, **timeouts)


@cache
def _trusted_roots() -> SSLContext:
    """Shared, as loading them takes each pool 20 ms and a megabyte."""
    return httpx.create_ssl_context()


def seconds_asked(busy: RetryAfter) -> float:
    asked = busy.retry_after
    return asked.total_seconds() if isinstance(asked, timedelta) else float(asked)
