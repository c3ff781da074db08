"""What `dicecup doctor` asks Telegram."""

import asyncio
import time
from collections.abc import Iterator
from urllib.parse import urlsplit

from telegram import User, WebhookInfo
from telegram.error import InvalidToken, TelegramError

from service.channels.host_tools import Finding
from service.channels.skew import Skew
from service.channels.telegram.client import BAD_TOKEN, new_bot
from service.channels.telegram.registration import webhook_url
from service.channels.telegram.settings import TelegramSettings

_RECENT_ERROR = 3600
_SKEW_WORTH_A_WARNING = 5.0
_WEBHOOK_PORTS = (None, 80, 88, 443, 8443)


def findings(settings: TelegramSettings, page: str | None) -> Iterator[Finding]:
    """`page` is the Mini App's address, if there is one."""
    if not settings.telegram_bot_token:
        yield Finding("warn", "token", "Telegram is off. Send /newbot to @BotFather; set TELEGRAM_BOT_TOKEN.")
        return
    skew = Skew(time.time)
    try:
        me, webhook = asyncio.run(_ask_telegram(settings, skew))
    except InvalidToken:
        yield Finding("FAIL", "token", BAD_TOKEN)
    except TelegramError as error:
        advice = f"Check that this machine can reach {settings.telegram_api_url}"
        yield Finding("FAIL", "token", f"Telegram did not answer ({error}). {advice}")
    else:
        yield Finding("ok", "token", f"The bot is @{me.username}.")
        if not me.can_join_groups:
            yield Finding("warn", "token", "It may not join groups. Send /setjoingroups to @BotFather.")
        yield _webhook(webhook, webhook_url(settings), skew)
        yield _inline(me)
        if page:
            yield _mini_app(me, page)
        if abs(skew.ahead) > _SKEW_WORTH_A_WARNING:
            yield Finding(
                "warn",
                "clock",
                f"This machine's is {abs(skew.ahead):,.0f} s {'ahead of' if skew.ahead > 0 else 'behind'} "
                "Telegram's. Moves count all the same, but deadlines are shown wrongly. Turn on NTP.",
            )


async def _ask_telegram(settings: TelegramSettings, skew: Skew) -> tuple[User, WebhookInfo]:
    async with new_bot(settings, skew=skew) as bot:
        return bot.bot, await bot.get_webhook_info()


def _inline(me: User) -> Finding:
    if me.supports_inline_queries:
        # Nothing in `getMe` shows whether feedback is on.
        return Finding("ok", "inline", "On. Lobbies fill in sooner with /setinlinefeedback at @BotFather.")
    return Finding(
        "warn",
        "inline",
        f"Off, so typing @{me.username} in a chat offers no game. Send /setinline to @BotFather, then "
        "/setinlinefeedback and choose Enabled. Then restart dicecup.",
    )


def _mini_app(me: User, page: str) -> Finding:
    if me.has_main_web_app:
        return Finding("ok", "mini app", f"Registered. Its address at @BotFather must be {page}")
    return Finding(
        "warn",
        "mini app",
        "Groups get no Open the table button. Send /mybots to @BotFather, choose the bot, Bot Settings and "
        f"Configure Mini App, and enable it with the address {page} . Then restart dicecup.",
    )


def _webhook(found: WebhookInfo, wanted: str, skew: Skew) -> Finding:
    # Asking Telegram would register it, and `doctor` changes nothing.
    if found.url != wanted and wanted.startswith("https:") and urlsplit(wanted).port not in _WEBHOOK_PORTS:
        refusal = f"Telegram refuses {wanted}: it posts only to ports 80, 88, 443 and 8443."
        return Finding("FAIL", "webhook", f"{refusal} Change PUBLIC_URL, or unset it to poll.")
    if found.url != wanted:
        now = f"Telegram posts to {found.url}" if found.url else "None is registered"
        should = f"it should be {wanted}" if wanted else "PUBLIC_URL is unset, so dicecup polls"
        return Finding("FAIL", "webhook", f"{now}, but {should}. Run `dicecup release`, or restart dicecup.")
    if not wanted:
        return Finding("ok", "webhook", "None: dicecup polls, as PUBLIC_URL is unset.")
    failed = found.last_error_date
    if failed and time.time() - skew.on_our_clock(failed.timestamp()) < _RECENT_ERROR:
        waiting = found.pending_update_count
        updates = f"{waiting:,} update{'s' * (waiting != 1)}"
        return Finding(
            "FAIL" if waiting else "warn",
            "webhook",
            f"Telegram reports “{found.last_error_message}”, with {updates} waiting. "
            "Check that PUBLIC_URL reaches the web process, with a valid certificate.",
        )
    return Finding("ok", "webhook", f"Telegram posts to {wanted}")
