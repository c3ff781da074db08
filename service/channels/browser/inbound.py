"""The routes of browser play."""

import asyncio
import threading
from typing import Annotated

import msgspec
from msgspec import Meta, Struct
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import PlainTextResponse, RedirectResponse, Response
from starlette.routing import BaseRoute, Mount, Route

from service.app.inputs import PlayerInput
from service.channels.browser import CAPABILITIES, page
from service.channels.browser.limits import Limits
from service.channels.browser.stream_limits import StreamLimits, streams_that_fit
from service.channels.browser.streams import EventStream, Streams
from service.channels.browser.visitors import Visitors, language_of
from service.channels.receiving import MAX_BODY, Receiver
from service.chat.buttons import Target, read_button
from service.chat.parser import parse
from service.chat.translator import Translator
from service.config import Settings
from service.intake import Intake
from service.store.store import Store
from service.table.quiet import zone_info

BODY_WITHIN = 10.0
"""By then the page has given up on a post, and sends it again."""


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
        self, settings: Settings, host: str, store: Store, intake: Intake, stopping: threading.Event
    ) -> None:
        self._store, self._intake = store, intake
        self._visitors, self._limits = (
            Visitors(host, settings.public_url),
            Limits(store, settings.rate_limits),
        )
        self._streams = Streams(store, stopping)
        self._stream_limits = StreamLimits(streams_that_fit(), by_network=settings.rate_limits)

    def routes(self) -> list[BaseRoute]:
        return [
            Route("/", self._page),
            Route("/browser/events", self._events),
            Route("/browser/say", self._say, methods=["POST"], max_body_size=MAX_BODY),
            Mount("/browser/static", page.Assets()),
        ]

    async def run(self) -> None:
        await self._streams.run()

    def _page(self, request: Request) -> Response:
        self._visitors.check_headers(request)
        if self._visitors.wants_https(request):
            return RedirectResponse(request.url.replace(scheme="https"))
        player = self._visitors.player(request)
        known = self._store.directory.records().player(player) if player else None
        response = page.response((known and known.chosen_language) or language_of(request))
        self._visitors.set_cookie(request, response)
        return response

    async def _events(self, request: Request) -> Response:
        player, network = self._identify(request), self._visitors.network(request)
        if request.method == "HEAD":
            raise HTTPException(405, headers={"Allow": "GET"})
        return EventStream(self._streams.follow(player), self._stream_limits.admit(network))

    async def _say(self, request: Request) -> Response:
        player = self._identify(request)
        # No form can send this type, and another site's script would have to ask first.
        if request.headers.get("content-type", "").partition(";")[0].strip().lower() != "application/json":
            raise HTTPException(415, "Send application/json.")
        try:
            posted = msgspec.json.decode(await asyncio.wait_for(request.body(), BODY_WITHIN), type=Posted)
        except TimeoutError:
            raise HTTPException(
                408, "The rest of the request did not come.", {"Connection": "close"}
            ) from None
        except (ValueError, RecursionError):
            raise HTTPException(400, "That is not what the page sends.") from None
        target, text = _command(posted)
        said = PlayerInput(
            sender=player,
            text=text,
            is_button=posted.button is not None,
            target=target,
            table=None if target else posted.table,
            is_talk=posted.is_talk and posted.button is None,
            name=posted.name,
            language=language_of(request),
            zone=posted.zone if str(zone_info(posted.zone)) == posted.zone else None,
        )
        await asyncio.to_thread(self._hear, f"{player}:{posted.id}", said, self._visitors.network(request))
        return Response(status_code=204)

    def _identify(self, request: Request) -> str:
        self._visitors.check_origin(request)
        player = self._visitors.player(request)
        if player is None:
            text = _translator(request).words("Playing needs one cookie. Allow it, and reload the page.")
            raise HTTPException(401, text)
        return player

    def _hear(self, input_id: str, said: PlayerInput, network: str) -> None:
        tr = Translator(said.language or "", CAPABILITIES)
        code = said.table if said.is_talk else parse(said.text).code or said.table
        if not self._limits.admits(said.sender, network):
            raise HTTPException(429, tr.words("Too many new players have come. Try again in an hour."))
        if code and not self._limits.may_try(code, said.sender, network):
            raise HTTPException(429, tr.words("That was too many wrong codes. Try again in an hour."))
        if self._intake.hear(input_id, said) == "over_limit":
            raise HTTPException(429, tr.words("That is too much at once. I will listen again in a minute."))


class NoBrowserReceiver(Receiver):
    """Tells a host who opens a fresh deployment that it works."""

    def routes(self) -> list[BaseRoute]:
        text = "dicecup is running, with browser play off. DICECUP_BROWSER=on turns it on."
        return [Route("/", lambda _: PlainTextResponse(text, 404))]


def _translator(request: Request) -> Translator:
    return Translator(language_of(request), CAPABILITIES)


def _command(posted: Posted) -> tuple[Target | None, str]:
    if posted.button is not None:
        if (tapped := read_button(posted.button)) is None:
            raise HTTPException(400, "No button holds that.")
        return tapped
    return None, posted.text
