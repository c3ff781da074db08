"""The commands that run the service: `serve`, and the Procfile's `web`, `worker` and `release`."""

import asyncio
import logging
import signal
import socket
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from itertools import count

import click
from redis.exceptions import NoPermissionError, RedisError

from service.channels.channel import having
from service.channels.host_tools import HostTools
from service.channels.registry import load_settings
from service.config import SettingsError
from service.config.lan import lan_addresses
from service.logs import log, set_up_logging
from service.store.backend import StoreAway, StoreError
from service.store.connection import eviction_danger, open_backend
from service.web import Web
from service.wiring import EVERYWHERE, LOOPBACK, Service
from workers import advance, deliver  # noqa: F401 - RQ would import them when descriptors may have run out.
from workers.cli.http_server import HttpServer
from workers.supervisor import workers_running

_TRY_AGAIN_AFTER = 1
_COMPLAIN_EVERY = 30

_logger = logging.getLogger(__name__)


@contextmanager
def _service(
    default_host: str, needs_redis: bool, lan: bool = False, waits: bool = True
) -> Iterator[Service]:
    """If it `waits`, a Redis that is away or refuses writes is tried until it works."""
    settings = load_settings().on_lan(lan_addresses()) if lan else load_settings()
    if needs_redis and not settings.redis_url:
        raise SettingsError("REDIS_URL must be set for this command. `dicecup serve` runs without it.")
    set_up_logging(settings)
    for attempt in count():
        with ExitStack() as stack:
            try:
                service = Service(settings, stack.enter_context(open_backend(settings)), default_host)
                with service.store.redis:
                    if danger := eviction_danger(service.store.redis):
                        raise StoreError(danger)
                    service.upgrade_store()
            except (StoreAway, RedisError) as error:
                if not (waits and settings.redis_url) or isinstance(error, NoPermissionError):
                    raise
                if attempt % _COMPLAIN_EVERY == 0:
                    log(_logger, "waiting for Redis", logging.ERROR, why=error)
            else:
                yield service
                return
        time.sleep(_TRY_AGAIN_AFTER)


@click.command()
@click.option("--lan", is_flag=True, help="Serve the page to the local network, and print its address.")
def serve(lan: bool) -> None:
    """Run the web server and the workers together."""
    with (
        _service(LOOPBACK, needs_redis=False, lan=lan) as service,
        _listening(service) as listener,
        workers_running(service),
    ):
        asyncio.run(_serve_web(service, listener, greet=True))


@click.command()
def web() -> None:
    """Run a web process. Needs REDIS_URL."""
    with _service(EVERYWHERE, needs_redis=True) as service, _listening(service) as listener:
        asyncio.run(_serve_web(service, listener, greet=False))


@click.command()
def worker() -> None:
    """Run a worker process. Needs REDIS_URL."""
    with _service(EVERYWHERE, needs_redis=True) as service, workers_running(service) as told_to_stop:
        for number in (signal.SIGTERM, signal.SIGINT):
            signal.signal(number, lambda *_: told_to_stop.set())
        log(_logger, "worker started", store=service.store.backend.description)
        told_to_stop.wait()
    log(_logger, "worker stopped")


@click.command()
def release() -> None:
    """Check the stored format, and register the webhook and command menus. Needs REDIS_URL."""
    with _service(EVERYWHERE, needs_redis=True, waits=False) as service:
        click.echo(f"The store is ready: {service.store.backend.description}.")
        for channel in having(HostTools, service.channels.values()):
            for line in channel.release(service.store):
                click.echo(line)


def _listening(service: Service) -> socket.socket:
    host, port = service.host, service.settings.port
    try:
        return socket.create_server(
            (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET, backlog=1024
        )
    except OSError as error:
        raise SettingsError(f"HOST and PORT: cannot listen on {host}:{port} ({error.strerror}).") from None


async def _serve_web(service: Service, listener: socket.socket, greet: bool) -> None:
    site = Web(service)
    async with site.running():
        log(_logger, "web started", host=service.host, port=service.settings.port)
        if greet:
            click.echo(_greeting(service))
        await HttpServer(site.app, service.stopping).serve([listener])
    log(_logger, "web stopped")


def _greeting(service: Service) -> str:
    said = [
        f"dicecup is running at {service.settings.url(service.host)}",
        f"Store: {service.store.backend.description}",
    ]
    for channel in having(HostTools, service.channels.values()):
        said += channel.greeting(service.store)
    return "\n".join(said)
