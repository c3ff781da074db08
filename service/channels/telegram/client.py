"""What sending and receiving share: the `Bot`."""

import os
from datetime import timedelta
from typing import Any, NamedTuple, cast

from telegram import Bot
from telegram.error import RetryAfter
from telegram.request import RequestData

from service.channels.skew import Skew
from service.channels.telegram.connection import Connection
from service.channels.telegram.settings import TelegramSettings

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
    connection = Connection(timeout, skew)
    return Bot(
        settings.telegram_bot_token,
        base_url=f"{settings.telegram_api_url}/bot",
        request=connection,
        get_updates_request=connection,
    )


class _PlainRequest(NamedTuple):
    """All that `Connection` asks of a `RequestData`."""

    parameters: dict[str, object]
    contains_files: bool = False


async def call(bot: Bot, method: str, seconds: float | None = None, /, **parameters: object) -> Any:
    """Call the Bot API with plain JSON, and the library's errors. Its objects would be most of the cost."""
    request = _PlainRequest({name: value for name, value in parameters.items() if value is not None})
    return await bot.request.post(f"{bot.base_url}/{method}", cast(RequestData, request), seconds)


def seconds_asked(busy: RetryAfter) -> float:
    asked = busy.retry_after
    return asked.total_seconds() if isinstance(asked, timedelta) else float(asked)
