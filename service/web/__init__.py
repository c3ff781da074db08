"""The web process: the channels' routes, the proofs, and the routes for the host."""

import asyncio
import hmac
import logging
import re
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from itertools import islice

from starlette.applications import Starlette
from starlette.convertors import IntegerConvertor, register_url_convertor
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, PlainTextResponse, Response
from starlette.routing import Route

from service.channels.guessing import network_of
from service.channels.watching import keep_watch
from service.intake import STORE_ERRORS
from service.logs import log, redact
from service.store.connection import eviction_danger
from service.web.health import provider_troubles
from service.web.listing import public_facts, recent_tables
from service.web.proofs import proof_response
from service.web.whoami import WHOAMI, whoami_response
from service.wiring import Service

TABLES_A_PAGE = 100

_logger = logging.getLogger(__name__)


class _ShortNumber(IntegerConvertor):
    """For `{name:int}` in every route. Starlette's own takes more digits than Python will convert."""

    regex = "[0-9]{1,9}"


class Web:
    def __init__(self, service: Service) -> None:
        register_url_convertor("int", _ShortNumber())
        self._service = service
        self._receivers = service.receivers()
        routes = [
            Route("/healthz", self._health),
            Route(WHOAMI, lambda request: whoami_response(service, request)),
            Route("/metrics", self._metrics),
            Route("/admin/tables", self._tables),
            Route("/proof/{code}", self._proof),
            *(route for receiver in self._receivers for route in receiver.routes()),
        ]
        self.app = Starlette(routes=routes, exception_handlers=dict.fromkeys(STORE_ERRORS, _store_is_down))
        self.app.add_exception_handler(
            ClientDisconnect, lambda *_: PlainTextResponse("The request was cut off.", 400)
        )

    @asynccontextmanager
    async def running(self, with_heartbeat: bool = True) -> AsyncIterator[None]:
        """Serve `app` inside this. Raises `SettingsError` if a provider refuses our credentials."""
        tasks: list[asyncio.Task[None]] = []
        try:
            for receiver in self._receivers:
                await receiver.start()
            tasks += [asyncio.create_task(receiver.run()) for receiver in self._receivers]
            if with_heartbeat:
                watches = [receiver.watch for receiver in self._receivers if receiver.watch]
                tasks.append(asyncio.create_task(keep_watch(self._service.store, watches)))
                tasks.append(asyncio.create_task(self._beat()))
            yield
        finally:
            for task in tasks:
                task.cancel()
            await asyncio.gather(*tasks, return_exceptions=True)
            for receiver in self._receivers:
                await receiver.close()

    async def _beat(self) -> None:
        while True:
            # A failed beat needs no report: the gap that it leaves is counted as an outage.
            with suppress(*STORE_ERRORS):
                await asyncio.to_thread(self._service.store.heartbeat.beat, "web")
            await asyncio.sleep(1)

    async def _health(self, _: Request) -> Response:
        # Starlette's own threads take 35 ms to load, which a start need not wait for.
        return await asyncio.to_thread(self._check_health)

    def _check_health(self) -> Response:
        """A provider's trouble is no 503: a restart would not mend it, and the other channels still work."""
        store, settings = self._service.store, self._service.settings
        is_working = store.heartbeat.is_alive("worker")
        try:
            store.heartbeat.check_writable()
        except STORE_ERRORS as error:
            log(_logger, "the store cannot be written", logging.ERROR, error=error)
            return PlainTextResponse("The store cannot be written.", 503)
        troubles = [] if is_working else ["No worker is running."]
        if danger := eviction_danger(store.redis):
            log(_logger, "Redis evicts keys", logging.ERROR, advice=danger)
            troubles.append(danger)
        status = 503 if troubles else 200
        troubles += provider_troubles(store, self._service.channels.values())
        body = redact("\n".join(troubles), settings.secrets())
        return PlainTextResponse(body or "ok", status)

    def _proof(self, request: Request) -> Response:
        store, settings = self._service.store, self._service.settings
        network = network_of(request, settings)
        return proof_response(store, request.path_params["code"], network if settings.rate_limits else None)

    def _metrics(self, request: Request) -> Response:
        self._check_admin(request)
        from service.web.exposition import exposition  # Few hosts ever ask.

        return exposition(self._service.store.usage, self._service.senders)

    def _tables(self, request: Request) -> Response:
        self._check_admin(request)
        cursor = request.query_params.get("cursor", "")
        if not re.fullmatch("[A-Z0-9]{0,6}", cursor):
            raise HTTPException(400, "The cursor must be the `next` of an earlier page.")
        tables = list(islice(recent_tables(self._service.store, cursor), TABLES_A_PAGE + 1))
        page, is_last = tables[:TABLES_A_PAGE], len(tables) <= TABLES_A_PAGE
        return JSONResponse(
            {"tables": list(map(public_facts, page)), "next": None if is_last else page[-1].code}
        )

    def _check_admin(self, request: Request) -> None:
        token = self._service.settings.admin_token
        if token is None:
            raise HTTPException(404)
        scheme, _, given = request.headers.get("authorization", "").partition(" ")
        if scheme.lower() != "bearer" or not hmac.compare_digest(given.strip().encode(), token.encode()):
            raise HTTPException(401, "Send ADMIN_TOKEN as a bearer token.", {"WWW-Authenticate": "Bearer"})


def _store_is_down(request: Request, error: Exception) -> Response:
    log(_logger, "the store is unavailable", logging.ERROR, route=request.scope["path"], error=error)
    return PlainTextResponse("The store is unavailable. Try again.", 503)
