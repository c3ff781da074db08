"""`dicecup doctor`: look at each part of a deployment, change nothing, and say how to mend what is wrong."""

import asyncio
import sys
import time
from collections.abc import Iterator, Mapping
from typing import Literal, NamedTuple

import click
from telegram import WebhookInfo
from telegram.error import InvalidToken, TelegramError

from service.channels.registry import Settings, load_settings
from service.channels.telegram.client import new_bot
from service.channels.telegram.inbound import BAD_TOKEN
from service.channels.telegram.registration import webhook_url
from service.intake import STORE_ERRORS
from service.logs import redact
from service.store.heartbeat import Role
from service.store.store import Store
from workers.cli.open_store import counted, open_store, printable

_NEARLY_FULL = 0.8
_RECENT_ERROR = 3600


class Finding(NamedTuple):
    level: Literal["ok", "warn", "FAIL"]
    part: str
    text: str


@click.command()
def doctor() -> None:
    """Check settings, store, token, webhook and workers. Exits with 1 if one of them fails."""
    settings, levels = load_settings(), []
    for examine in (_settings, _store, _telegram):
        for level, part, text in examine(settings):
            levels.append(level)
            click.echo(printable(f"{level:<6}{part:<13}{redact(text, settings.secrets())}"))
    click.echo(f"{counted(levels.count('FAIL'), 'failure')}, {counted(levels.count('warn'), 'warning')}.")
    sys.exit("FAIL" in levels)


def _settings(settings: Settings) -> Iterator[Finding]:
    yield Finding("ok", "settings", "All are readable.")
    if not settings.rate_limits:
        yield Finding("warn", "settings", "Nothing is paced or limited. Unset DICECUP_RATE_LIMITS.")
    if settings.sms_on:
        url = f"{settings.public_url}/sms"
        yield Finding("ok", "sms", f"On. Not checked: the credentials, and that Twilio posts texts to {url}")


def _store(settings: Settings) -> Iterator[Finding]:
    try:
        with open_store(settings) as store:
            yield Finding("ok", "store", f"Using {store.backend.description}.")
            if store.backend.kind != "inprocess":
                yield from _server(store.directory.server_facts())
            yield from _processes(store)
    except STORE_ERRORS as error:
        advice = " Check that Redis is running, and REDIS_URL." if "cannot be used" in str(error) else ""
        yield Finding("FAIL", "store", f"{error}{advice if settings.redis_url else ''}")


def _server(facts: Mapping[str, str]) -> Iterator[Finding]:
    if "redis_version" not in facts:
        advice = "Ask the provider for Redis 6.2 or later, persistence, and the noeviction policy."
        yield Finding("warn", "redis", f"It does not answer INFO. {advice}")
        return
    yield Finding("ok", "redis", f"Version {facts['redis_version']}.")
    yield _persistence(facts)
    used, most = int(facts.get("used_memory", 0)), int(facts.get("maxmemory", 0))
    policy = facts.get("maxmemory_policy", "unknown")
    if policy == "noeviction":
        yield Finding("ok", "eviction", "Off: a full Redis refuses new input, and drops nothing.")
    else:
        advice = "Set maxmemory-policy noeviction (Heroku: heroku redis:maxmemory --policy noeviction)."
        yield Finding("FAIL" if most else "warn", "eviction", f"{policy} drops data when full. {advice}")
    usage = f"{used / 2**20:.1f} MB used" + (f" of {most / 2**20:.0f} MB." if most else ", with no limit.")
    if most and used > most * _NEARLY_FULL:
        advice = "Raise maxmemory, or take a larger plan."
        yield Finding("FAIL" if used >= most else "warn", "memory", f"{usage} {advice}")
    else:
        yield Finding("ok", "memory", usage)


def _persistence(facts: Mapping[str, str]) -> Finding:
    advice = "Set appendonly yes and appendfsync always, or take a plan that persists."
    if "err" in (facts.get("aof_last_write_status"), facts.get("rdb_last_bgsave_status")):
        return Finding("FAIL", "persistence", "Redis cannot write to its disk. Free some space there.")
    if facts.get("aof_enabled") == "1":
        if facts.get("appendfsync", "always") == "always":
            return Finding("ok", "persistence", "The append-only file is on.")
        return Finding("warn", "persistence", "A power cut can lose the last moves. Set appendfsync always.")
    if facts.get("save"):
        return Finding("warn", "persistence", f"Snapshots only: a crash loses the latest moves. {advice}")
    return Finding("warn", "persistence", f"None found: a restart of Redis loses every game. {advice}")


def _processes(store: Store) -> Iterator[Finding]:
    if store.backend.read_only:
        # The copy is only as new as the last move, so its heartbeats say nothing.
        yield Finding("ok", "workers", "A running dicecup holds the store. Its /healthz knows more.")
        return
    parts: dict[Role, str] = {"worker": "workers", "web": "web"}
    for role, part in parts.items():
        if store.heartbeat.is_alive(role):
            yield Finding("ok", part, "Running.")
        else:
            advice = f"Start `dicecup serve`, or `dicecup {role}` (Heroku: heroku ps:scale {role}=1)."
            yield Finding("FAIL", part, f"No heartbeat, so every game's clock stands still. {advice}")


def _telegram(settings: Settings) -> Iterator[Finding]:
    if not settings.telegram_bot_token:
        yield Finding("warn", "token", "Telegram is off. Send /newbot to @BotFather; set TELEGRAM_BOT_TOKEN.")
        return
    try:
        username, joins_groups, webhook = asyncio.run(_ask_telegram(settings))
    except InvalidToken:
        yield Finding("FAIL", "token", BAD_TOKEN)
    except TelegramError as error:
        advice = f"Check that this machine can reach {settings.telegram_api_url}"
        yield Finding("FAIL", "token", f"Telegram did not answer ({error}). {advice}")
    else:
        yield Finding("ok", "token", f"The bot is @{username}.")
        if not joins_groups:
            yield Finding("warn", "token", "It may not join groups. Send /setjoingroups to @BotFather.")
        yield _webhook(webhook, webhook_url(settings))


async def _ask_telegram(settings: Settings) -> tuple[str, bool, WebhookInfo]:
    async with new_bot(settings) as bot:
        return bot.username, bool(bot.can_join_groups), await bot.get_webhook_info()


def _webhook(found: WebhookInfo, wanted: str) -> Finding:
    if found.url != wanted:
        now = f"Telegram posts to {found.url}" if found.url else "None is registered"
        should = f"it should be {wanted}" if wanted else "PUBLIC_URL is unset, so dicecup polls"
        return Finding("FAIL", "webhook", f"{now}, but {should}. Run `dicecup release`, or restart dicecup.")
    if not wanted:
        return Finding("ok", "webhook", "None: dicecup polls, as PUBLIC_URL is unset.")
    if found.last_error_date and time.time() - found.last_error_date.timestamp() < _RECENT_ERROR:
        waiting = found.pending_update_count
        return Finding(
            "FAIL" if waiting else "warn",
            "webhook",
            f"Telegram reports “{found.last_error_message}”, with {counted(waiting, 'update')} waiting. "
            "Check that PUBLIC_URL reaches the web process, with a valid certificate.",
        )
    return Finding("ok", "webhook", f"Telegram posts to {wanted}")
