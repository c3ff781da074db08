"""Opening the store that the settings name: a Redis elsewhere, or the embedded one."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any, NamedTuple

import redis
from redis.connection import parse_url

from service.config import Settings
from service.logs import redact
from service.store.backend import OLDEST_REDIS, Backend, StoreAway, StoreError, new_client, wait_until_loaded
from service.store.codec import decoded
from service.store.failover import following_failover

_LOADING_SECONDS = 60
EVICTION_ADVICE = "Set maxmemory-policy noeviction (Heroku: heroku redis:maxmemory --policy noeviction)."
_VERIFYING = ("ssl_cert_reqs", "ssl_ca_certs", "ssl_ca_path", "ssl_ca_data", "ssl_check_hostname")
_UNVERIFIED_HOSTS = re.compile(
    r"localhost|127\.0\.0\.1|::1|ec2-[\d-]+\.([\w-]+\.)?compute(-1)?\.amazonaws\.com"
)
"""This machine, and the names under which Heroku's stores are reached from outside a dyno."""


@contextmanager
def open_backend(settings: Settings, may_share: bool = False) -> Iterator[Backend]:
    """The store that the settings name, or `StoreError`. With `may_share`, its folder may be in use."""
    if settings.redis_url:
        yield _remote_backend(settings.redis_url)
        return
    if os.name != "posix":
        raise StoreError("The embedded store needs Linux, macOS or WSL. Set REDIS_URL to use a Redis server.")
    # Imported late: it needs POSIX, and a process with a real Redis need not hold fakeredis in memory.
    from service.store.embedded import open_folder

    with open_folder(settings.data_dir, may_share) as backend:
        yield backend


@contextmanager
def throwaway_backend() -> Iterator[Backend]:
    from service.store.embedded.memory import Memory

    yield Backend("inprocess", "a store in memory; nothing is saved", Memory().options)


def _remote_backend(url: str) -> Backend:
    try:
        options = _options(url)
        address = options.get("path") or f"{options['host']}:{options.get('port', 6379)}"
        with new_client(options) as client:
            wait_until_loaded(client, _LOADING_SECONDS)
            server = server_info(client, "server")
            is_cluster = _is_cluster(client, server)
    except redis.AuthenticationError:
        raise StoreError("Redis refused the user name or password in REDIS_URL.") from None
    except (TypeError, ValueError) as error:
        raise StoreError(f"REDIS_URL has an option that cannot be used: {_one_line(error)}.") from None
    except (redis.RedisError, OSError) as error:
        if "CERTIFICATE_VERIFY_FAILED" in str(error):
            raise StoreError(
                f"The Redis at REDIS_URL is not trusted: {_one_line(error)}. Add ?ssl_ca_certs=FILE to name "
                "its certificate, or ?ssl_cert_reqs=none to take any."
            ) from None
        raise StoreAway(f"The Redis at REDIS_URL cannot be used: {_one_line(error)}.") from None
    if is_cluster:
        raise StoreError(
            "REDIS_URL names a Redis Cluster, which dicecup cannot use. Take one with cluster mode off."
        )
    if "dragonfly_version" in server:
        # By default it refuses a script that finds its keys as it goes, as all of ours do.
        raise StoreError("REDIS_URL names a Dragonfly, which dicecup cannot use. Take Redis or Valkey.")
    version = str(server.get("redis_version", ""))
    if version and tuple(map(int, re.findall(r"\d+", version))) < OLDEST_REDIS:
        oldest = ".".join(map(str, OLDEST_REDIS))
        raise StoreError(f"The Redis at REDIS_URL is version {version}; dicecup needs {oldest} or later.")
    description = f"Redis at {address}" + (" over TLS" if url.startswith("rediss:") else "")
    return Backend("redis", description, following_failover(options))


def _options(url: str) -> dict[str, Any]:
    options: dict[str, Any] = parse_url(url)  # type: ignore[no-untyped-call]
    if url.startswith("rediss:") and not any(options.get(option) for option in _VERIFYING):
        # Heroku's certificate is self-signed, and its URL cannot be edited.
        is_exempt = "DYNO" in os.environ or _UNVERIFIED_HOSTS.fullmatch(options.get("host", "localhost"))
        options["ssl_cert_reqs"] = "none" if is_exempt else "required"
    if options.get("ssl_cert_reqs") == "none":
        options["ssl_check_hostname"] = False
    return options


class Server(NamedTuple):
    name: str
    """Another after a restart or a failover, or in a copy of the data folder."""
    keeps_all: bool = False
    """Whether it is known to write each change to its disk before it answers."""
    has_read_its_log: bool = False
    """Whether its data came from an append-only file, and not from a snapshot or another server."""


def identify_server(backend: Backend, client: redis.Redis) -> Server | None:
    """None if the provider does not say, or if it is a replica, which will refuse us anyway."""
    if backend.kind != "redis":
        return Server(backend.folder_id) if backend.folder_id else None
    facts = server_info(client, "default")
    if "run_id" not in facts or facts.get("role") in ("slave", "replica"):
        return None
    with suppress(redis.ResponseError):
        facts["appendfsync"] = client.config_get("appendfsync").get("appendfsync")
    has_log, was_a_replica = bool(facts.get("aof_enabled")), facts.get("second_repl_offset", -1) != -1
    keeps_all = has_log and facts.get("appendfsync") == "always"
    return Server(str(facts["run_id"]), keeps_all, has_log and not was_a_replica)


def eviction_danger(client: redis.Redis) -> str | None:
    """What to tell the host, if this Redis drops keys once it is full."""
    memory = server_info(client, "memory")
    policy = memory.get("maxmemory_policy", "noeviction")
    if policy == "noeviction" or not memory.get("maxmemory"):
        return None
    return f"Redis evicts keys when it is full ({policy}), which loses games. {EVICTION_ADVICE}"


def server_facts(client: redis.Redis) -> dict[str, str]:
    """Redis's INFO and its settings for saving, as far as the provider discloses them."""
    facts: dict[Any, Any] = server_info(client, "default")
    for name in ("save", "appendfsync"):
        with suppress(redis.ResponseError):
            facts |= client.config_get(name)
    return {decoded(name): decoded(value) for name, value in facts.items()}


def server_info(client: redis.Redis, section: str) -> dict[str, Any]:
    try:
        return dict(client.info(section))
    except redis.ResponseError:  # Some providers withhold INFO.
        return {}


def _is_cluster(client: redis.Redis, server: dict[str, Any]) -> bool:
    """Whether this is a cluster, which would refuse our scripts for using keys from several slots."""
    if server:
        return "cluster" in (server.get("redis_mode"), server.get("server_mode"))
    try:
        return bool(client.cluster("INFO"))
    except redis.ResponseError:
        return False


def _one_line(error: Exception) -> str:
    return redact(" ".join(str(error).split()).rstrip("."))
