"""Making a `Bot`."""

import os
from datetime import timedelta
from functools import cache
from ssl import SSLContext
from typing import Any

import httpx
from telegram import Bot
from telegram.error import RetryAfter
from telegram.request import HTTPXRequest

from service.config import Settings

IN_FLIGHT = 16
"""One httpx pool is fastest at about this many requests; at 64 it manages less than half."""
TIMEOUT = 10.0
USERNAME_MEMO = "telegram:username"

# Without this, python-telegram-bot warns at every `retry_after` that it will become a timedelta.
os.environ.setdefault("PTB_TIMEDELTA", "1")


def new_bot(settings: Settings) -> Bot:
    assert settings.telegram_bot_token, "Telegram is off"
    return Bot(
        settings.telegram_bot_token,
        base_url=f"{settings.telegram_api_url}/bot",
        request=_pool(IN_FLIGHT),
        get_updates_request=_pool(1),
    )


def _pool(size: int) -> HTTPXRequest:
    timeouts: dict[str, Any] = dict.fromkeys(("read_timeout", "write_timeout", "pool_timeout"), TIMEOUT)
    return HTTPXRequest(size, httpx_kwargs={"verify": _trusted_roots()}, **timeouts)


@cache
def _trusted_roots() -> SSLContext:
    """Shared, as loading them takes each pool 20 ms and a megabyte."""
    return httpx.create_ssl_context()


def seconds_asked(busy: RetryAfter) -> float:
    asked = busy.retry_after
    return asked.total_seconds() if isinstance(asked, timedelta) else float(asked)
