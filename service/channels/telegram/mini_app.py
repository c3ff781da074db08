"""Checking the `initData` that Telegram hands to a Mini App."""

import hmac
from urllib.parse import parse_qsl

import msgspec
from msgspec import Struct

from service.channels.mini_app import Launch
from service.channels.telegram import TELEGRAM
from service.chat.addresses import address

WEB_CLIENTS = ("https://web.telegram.org", "https://webk.telegram.org")
HAS_APP_KEY = "telegram:has-app"
"""Whether the host has registered the page with @BotFather, without which no link can open it."""


class _User(Struct):
    id: int
    first_name: str = ""
    last_name: str = ""
    language_code: str | None = None


def verify(init_data: str, bot_token: str) -> Launch | None:
    fields = dict(parse_qsl(init_data, keep_blank_values=True))
    given = fields.pop("hash", "")
    signed = "\n".join(f"{name}={value}" for name, value in sorted(fields.items()))
    key = hmac.digest(b"WebAppData", bot_token.encode(), "sha256")
    if not hmac.compare_digest(hmac.digest(key, signed.encode(), "sha256").hex().encode(), given.encode()):
        return None
    try:
        user, signed_at = msgspec.json.decode(fields["user"], type=_User), int(fields["auth_date"])
    except (KeyError, ValueError):
        return None
    name = f"{user.first_name} {user.last_name}".strip()
    return Launch(address(TELEGRAM, user.id), name, user.language_code, signed_at)
