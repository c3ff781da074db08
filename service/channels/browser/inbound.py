"""The routes of browser play."""

import asyncio
import secrets
import threading
from collections.abc import Sequence
from typing import Annotated

from msgspec import Meta, Struct
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import PlainTextResponse, RedirectResponse, Response
from starlette.routing import BaseRoute, Route

from service.app.inputs import PlayerInput
from service.app.storage import person_at
from service.channels.browser import CAPABILITIES, MINI_APP, assets, page
from service.channels.browser.bodies import read_json
from service.channels.browser.headers import policy
from service.channels.browser.limits import Limits
from service.channels.browser.previews import Previews
from service.channels.browser.push_routes import PushRoutes, stream_id, watched
from service.channels.browser.screens import Screens
from service.channels.browser.settings import BrowserSettings
from service.channels.browser.sharing import SharingRoutes
from service.channels.browser.sign_in import SignIn
from service.channels.browser.stream_limits import StreamLimits, streams_that_fit
from service.channels.browser.streams import EventStream, Streams
from service.channels.browser.visitors import Visitors, kind_of, language_of
from service.channels.browser.watch import BrowserWatch
from service.channels.channel import Channel, deployment_of, having
from service.channels.mini_app import ShowsMiniApp
from service.channels.receiving import MAX_BODY, Receiver
from service.chat.addresses import channel_of, digest
from service.chat.buttons import Target, read_button
from service.chat.parser import parse
from service.chat.translator import Translator, supported_language
from service.features import FEATURES
from service.intake import Intake
from service.store.store import Store
from service.table.quiet import zone_info


class Posted(Struct, forbid_unknown_fields=True):
    id: Annotated[str, Meta(pattern=r"\A[A-Za-z0-9-]{1,40}\Z")]
    """Chosen by the page, which sends the same again if it got no answer."""
    text: str = ""
    table: Annotated[str, Meta(pattern=r"\A[A-Z2-9]{4,6}\Z")] | None = None
    """The table on show while `text` was typed."""
    is_talk: bool = False
    """`text` is from the talk box, so it is never a command."""
    button: str | None = None
    name: str = ""
    zone: Annotated[str, Meta(max_length=100)] = ""


class BrowserReceiver(Receiver):
    def __init__(
        self,
        settings: BrowserSettings,
        host: str,
        store: Store,
        intake: Intake,
        stopping: threading.Event,
        channels: Sequence[Channel],
    ) -> None:
        self._settings, self._store, self._intake = settings, store, intake
        self._visitors = Visitors(settings, host)
        shown_in = having(ShowsMiniApp, channels)
        self._sign_in = SignIn(self._visitors, shown_in, store)
        self._limits = Limits(store, settings.rate_limits)
        self.watch = BrowserWatch(store, settings.public_url)
        self._streams = Streams(store, stopping)
        self._stream_limits = StreamLimits(streams_that_fit(), by_network=settings.rate_limits)
        self._deployment = deployment_of(settings, channels)
        self._sharing = SharingRoutes(settings, host, self._sign_in)
        self._previews = Previews(store, self._sharing.url_for, self._may_preview)
        self._framed_by = [origin for channel in shown_in for origin in channel.app_frames()]

    def routes(self) -> list[BaseRoute]:
        settings, sign_in = self._settings, self._sign_in
        return [
            Route("/", self._page, middleware=assets.COMPRESSED),
            Route(MINI_APP, self._mini_app, middleware=assets.COMPRESSED),
            Route("/browser/events", self._events),
            Route("/browser/say", self._say, methods=["POST"], max_body_size=MAX_BODY),
            *PushRoutes(self._store, settings.push_hosts, self._visitors, sign_in, self._limits).routes(),
            *self._sharing.routes(),
            *self._previews.routes(),
            *Screens(self._store, self._deployment, self._address_of, self._may_try).routes(),
            *assets.routes(),
        ]

    async def run(self) -> None:
        await self._streams.run()

    def _page(self, request: Request) -> Response:
        if redirect := self._check_visit(request):
            return redirect
        player = self._visitors.player(request)
        known = person_at(self._store.directory.records(), player) if player else None
        language = (known and known.chosen_language) or language_of(request)
        response = page.response(language, self._previews.tags(request))
        self._visitors.set_cookie(request, response)
        return response

    def _mini_app(self, request: Request) -> Response:
        """The same page. It may be framed because it neither sets a cookie nor acts on one."""
        if redirect := self._check_visit(request):
            return redirect
        response = page.response(supported_language(request.query_params.get("lang")) or language_of(request))
        response.headers["Content-Security-Policy"] = policy(self._framed_by)
        return response

    def _check_visit(self, request: Request) -> Response | None:
        self._visitors.check_headers(request)
        wants_https = self._visitors.wants_https(request)
        return RedirectResponse(request.url.replace(scheme="https")) if wants_https else None

    async def _events(self, request: Request) -> Response:
        player, query = (await self._sign_in.await_caller(request)).address, request.query_params
        if request.method == "HEAD":
            raise HTTPException(405, headers={"Allow": "GET"})
        stream, is_in_view = stream_id(query.get("stream") or secrets.token_hex(8)), "hidden" not in query
        events = watched(self._streams.follow(player), self._store.feeds, player, stream, is_in_view)
        return EventStream(events, self._stream_limits.admit(self._visitors.network(request)))

    async def _say(self, request: Request) -> Response:
        player, launch = await self._sign_in.await_caller(request)
        posted = await read_json(request, Posted)
        target, text = _command(posted)
        said = PlayerInput(
            sender=player,
            text=text,
            is_button=posted.button is not None,
            target=target,
            table=None if target else posted.table,
            is_talk=posted.is_talk and posted.button is None,
            name=posted.name or (launch.name if launch else ""),
            language=launch.language if launch else language_of(request),
            zone=posted.zone if str(zone_info(posted.zone)) == posted.zone else None,
            device_kind="" if launch else kind_of(request),
            vouched_by=launch.address if launch else None,
        )
        await asyncio.to_thread(
            self._hear, input_id(player, posted.id), said, self._visitors.network(request)
        )
        return Response(status_code=204)

    def _hear(self, input_id: str, said: PlayerInput, network: str) -> None:
        tr = Translator(supported_language(said.language) or "", CAPABILITIES)
        if not said.vouched_by:
            self._limits.check_newcomer(said.sender, network, tr)
        if not self._may_guess(said, network):
            raise HTTPException(429, tr.words("That was too many wrong codes. Try again in an hour."))
        if self._intake.hear(input_id, said) == "over_limit":
            raise HTTPException(429, tr.words("That is too much at once. I will listen again in a minute."))

    def _address_of(self, request: Request) -> str:
        return self._sign_in.caller(request).address

    def _may_try(self, request: Request, code: str) -> bool:
        return self._limits.may_try(code, self._address_of(request), self._visitors.network(request))

    def _may_preview(self, request: Request, code: str) -> bool:
        """A visitor with our cookie has come to play, and must not pay twice for one mistyped code."""
        is_fetcher = self._visitors.player(request) is None
        return is_fetcher and self._limits.may_try(code, "", self._visitors.network(request))

    def _may_guess(self, said: PlayerInput, network: str) -> bool:
        parsed = None if said.is_talk else parse(said.text)
        if parsed and (spec := FEATURES.specs.get(type(parsed.command))) and spec.secret_code:
            kind, secret = spec.secret_code(parsed.command)
            if secret and not self._limits.may_try_secret(kind, secret, network):
                return False
        code = said.target.code if said.target else (parsed.code if parsed else None) or said.table
        return not code or self._limits.may_try(code, said.sender, network)


class NoBrowserReceiver(Receiver):
    """Tells a host who opens a fresh deployment that it works."""

    def routes(self) -> list[BaseRoute]:
        text = "dicecup is running, with browser play off. DICECUP_BROWSER=on turns it on."
        return [Route("/", lambda _: PlainTextResponse(text, 404))]


def _command(posted: Posted) -> tuple[Target | None, str]:
    if posted.button is not None:
        if (tapped := read_button(posted.button)) is None:
            raise HTTPException(400, "No button holds that.")
        return tapped
    return None, posted.text


def input_id(player: str, posted_id: str) -> str:
    """A table's log keeps it, so it must not hold the browser's address."""
    return f"{channel_of(player)}:{digest(player)}:{posted_id}"
