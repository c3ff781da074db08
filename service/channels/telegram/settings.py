"""Telegram's settings."""

import hmac
import re
from typing import Annotated

from service.config import HIDDEN, Settings, webhook_path
from service.config import values as read
from service.config.sources import PREFIXED

PREFIXED.add("allowed_chats")


def _bot_token(text: str) -> str:
    refusal = "must be the whole token from @BotFather: digits, a colon, then letters and digits"
    # Copied from an API address, it has `bot` in front.
    return read.matched(r"\d+:[\w-]+", text.removeprefix("bot"), refusal)


def _chat_ids(text: str) -> frozenset[str]:
    ids = [item.removeprefix("tg:") for item in read.items(text.lower())]
    # A part of three digits or fewer after a longer one is an id with thousands separators.
    grouped = re.search(r"(?<!\d)\d{1,3}([,\s]\d{3}){2}(?!\d)", text)
    if not ids or grouped or not all(re.fullmatch(r"-?[0-9]{1,19}", each) for each in ids):
        raise ValueError("must list Telegram chat ids, such as -1001234567890,123456789")
    return frozenset(str(int(each)) for each in ids)


_SECRET = read.matching(r"[\w-]{1,256}", "must be 1 to 256 letters, digits, _ or -; or leave it unset")


class TelegramSettings(Settings):
    telegram_bot_token: Annotated[str | None, read.by(_bot_token), HIDDEN] = None
    telegram_webhook_secret: Annotated[str | None, _SECRET, HIDDEN] = None
    telegram_api_url: Annotated[str, read.by(read.api_url)] = "https://api.telegram.org"
    allowed_chats: Annotated[frozenset[str] | None, read.by(_chat_ids)] = None

    _telegram_path = webhook_path("/telegram")

    @property
    def webhook_secret(self) -> str | None:
        """The secret that is set, or else one that every process derives alike. None without Telegram."""
        if self.telegram_webhook_secret or not self.telegram_bot_token:
            return self.telegram_webhook_secret
        return hmac.new(self.telegram_bot_token.encode(), b"dicecup webhook", "sha256").hexdigest()

    def secrets(self) -> list[str]:
        return [*filter(None, (self.telegram_bot_token, self.webhook_secret)), *super().secrets()]
