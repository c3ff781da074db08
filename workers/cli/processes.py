"""The commands that run the service: `serve`, and the Procfile's `web`, `worker` and `release`."""

import asyncio
import logging
import signal
import socket
import threading
from collections.abc import Iterator
from contextlib import contextmanager

import click
import uvicorn
from uvicorn.protocols.http.h11_impl import H11Protocol

from service.channels.channel import having
from service.channels.host_tools import HostTools
from service.channels.registry import load_settings
from service.config import SettingsError
from service.config.lan import lan_addresses
from service.logs import log, set_up_logging
from service.store.connection import open_backend
from service.web import Web
from service.wiring import EVERYWHERE, LOOPBACK, Service
from workers.supervisor import workers_running

LONGEST_HEAD = 64 * 1024
_FIRST_REQUEST_WITHIN = 10
_KEEP_ALIVE = 95
"""Longer than the 90 seconds for which Heroku's router reuses a connection."""
_FINISH_REQUESTS_WITHIN = 3

_logger = logging.getLogger(__name__)


@contextmanager
def _service(default_host: str, needs_redis: bool, lan: bool = False) -> Iterator[Service]:
    settings = load_settings().on_lan(lan_addresses()) if lan else load_settings()
    if needs_redis and not settings.redis_url:
        raise SettingsError("REDIS_URL must be set for this command. `dicecup serve` runs without it.")
    set_up_logging(settings)
    with open_backend(settings) as backend:
        service = Service(settings, backend, default_host)
        service.store.directory.mark_format()
        yield service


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
    with _service(EVERYWHERE, needs_redis=True) as service:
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


class _Http(H11Protocol):
    """Closes a connection that makes no request. uvicorn times one only from its first response on."""

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self.loop.call_later(_FIRST_REQUEST_WITHIN, self._close_if_silent)

    def _close_if_silent(self) -> None:
        if self.cycle is None:
            self.transport.close()


class _Server(uvicorn.Server):
    def __init__(self, config: uvicorn.Config, stopping: threading.Event) -> None:
        super().__init__(config)
        self._stopping = stopping

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        """Tell the event streams to end first, as uvicorn waits for every response to finish."""
        self._stopping.set()
        await super().shutdown(sockets)

    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        """uvicorn would raise the signal again afterwards, ending the process before the workers stop."""
        for number in (signal.SIGTERM, signal.SIGINT):
            signal.signal(number, lambda *_: setattr(self, "should_exit", True))
        yield


async def _serve_web(service: Service, listener: socket.socket, greet: bool) -> None:
    site = Web(service)
    config = uvicorn.Config(
        site.app,
        workers=1,
        http=_Http,
        h11_max_incomplete_event_size=LONGEST_HEAD,
        lifespan="off",
        log_config=None,
        access_log=False,
        server_header=False,
        # With Heroku's FORWARDED_ALLOW_IPS=*, uvicorn would believe any address that a client claims.
        proxy_headers=False,
        timeout_keep_alive=_KEEP_ALIVE,
        timeout_graceful_shutdown=_FINISH_REQUESTS_WITHIN,
    )
    async with site.running():
        log(_logger, "web started", host=service.host, port=service.settings.port)
        if greet:
            click.echo(_greeting(service))
        await _Server(config, service.stopping).serve([listener])
    log(_logger, "web stopped")


def _greeting(service: Service) -> str:
    said = [
        f"dicecup is running at {service.settings.url(service.host)}",
        f"Store: {service.store.backend.description}",
    ]
    for channel in having(HostTools, service.channels.values()):
        said += channel.greeting(service.store)
    return "\n".join(said)
