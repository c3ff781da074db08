"""`dicecup doctor`: look at each part of a deployment, and say how to mend what is wrong."""

import sys
from collections.abc import Iterable, Iterator, Mapping

import click

from service.channels.channel import Channel, having
from service.channels.host_tools import Finding, HostTools
from service.channels.registry import Settings, channels_for, load_settings
from service.intake import STORE_ERRORS
from service.logs import redact
from service.store.backend import StoreAway
from service.store.connection import EVICTION_ADVICE, server_facts
from service.store.heartbeat import Role
from service.store.store import Store
from service.web.health import provider_troubles
from workers.cli.doctor_address import address_findings
from workers.cli.open_store import read_store
from workers.cli.printing import counted, printable

_NEARLY_FULL = 0.8


@click.command()
def doctor() -> None:
    """Check settings, store, workers, public address, token and webhook. Exits with 1 if one fails."""
    settings, levels = load_settings(), []
    for level, part, text in _findings(settings):
        levels.append(level)
        click.echo(printable(f"{level:<6}{part:<13}{redact(text, settings.secrets())}"))
    click.echo(f"{counted(levels.count('FAIL'), 'failure')}, {counted(levels.count('warn'), 'warning')}.")
    sys.exit("FAIL" in levels)


def _findings(settings: Settings) -> Iterator[Finding]:
    yield Finding("ok", "settings", "All are readable.")
    if not settings.rate_limits:
        yield Finding("warn", "settings", "Nothing is paced or limited. Unset DICECUP_RATE_LIMITS.")
    channels = channels_for(settings).values()
    for channel in having(HostTools, channels):
        yield from channel.check_settings()
    yield from _store(settings, channels)
    for channel in having(HostTools, channels):
        yield from channel.check_provider()


def _store(settings: Settings, channels: Iterable[Channel]) -> Iterator[Finding]:
    try:
        with read_store(settings) as store:
            yield Finding("ok", "store", f"Using {store.backend.description}.")
            if store.backend.kind != "inprocess":
                yield from _server(server_facts(store.redis))
            yield from _processes(store)
            for trouble in provider_troubles(store, channels):
                yield Finding("FAIL", "provider", trouble)
            is_serving = store.backend.is_held_elsewhere or store.heartbeat.is_alive("web")
        if is_serving:
            yield from address_findings(settings, having(HostTools, channels))
    except STORE_ERRORS as error:
        advice = " Check that Redis is running, and REDIS_URL." if isinstance(error, StoreAway) else ""
        yield Finding("FAIL", "store", f"{error}{advice}")


def _server(facts: Mapping[str, str]) -> Iterator[Finding]:
    if "redis_version" not in facts:
        advice = "Ask the provider for Redis 6.2 or later, persistence, and the noeviction policy."
        yield Finding("warn", "redis", f"It does not answer INFO. {advice}")
        return
    yield Finding("ok", "redis", f"Version {facts['redis_version']}.")
    if facts.get("role") in ("slave", "replica"):
        yield Finding(
            "FAIL", "redis", "It is a replica, so it cannot be written. Point REDIS_URL at the primary."
        )
    yield _persistence(facts)
    used, most = int(facts.get("used_memory", 0)), int(facts.get("maxmemory", 0))
    policy = facts.get("maxmemory_policy", "unknown")
    if policy == "noeviction":
        yield Finding("ok", "eviction", "Off: a full Redis refuses new input, and drops nothing.")
    elif policy == "unknown":
        yield Finding("warn", "eviction", "The policy is unknown. Ask the provider for noeviction.")
    else:
        yield Finding(
            "FAIL" if most else "warn", "eviction", f"{policy} drops data when full. {EVICTION_ADVICE}"
        )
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
        if "appendfsync" not in facts:
            return _withheld("The append-only file is on, but how often it is synced")
        if facts["appendfsync"] == "always":
            return Finding("ok", "persistence", "The append-only file is on.")
        return Finding("warn", "persistence", "A power cut can lose the last moves. Set appendfsync always.")
    if "save" not in facts:
        return _withheld("The append-only file is off, and whether Redis takes snapshots")
    if facts["save"]:
        return Finding("warn", "persistence", f"Snapshots only: a crash loses the latest moves. {advice}")
    return Finding("warn", "persistence", f"None found: a restart of Redis loses every game. {advice}")


def _withheld(what: str) -> Finding:
    return Finding("warn", "persistence", f"{what} is unknown, as CONFIG is withheld. Ask the provider.")


def _processes(store: Store) -> Iterator[Finding]:
    if store.backend.is_held_elsewhere:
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
