"""Twilio's API, through its own client and over our connections. The client is slow to load."""

import logging
from base64 import b64encode
from collections.abc import Callable
from datetime import UTC, datetime
from typing import Any, NamedTuple

from twilio.base.exceptions import TwilioException, TwilioRestException
from twilio.base.version import Version
from twilio.http import AsyncHttpClient
from twilio.http.response import Response
from twilio.rest import Client

from service.channels.connections import NO_ANSWER, Connections
from service.channels.skew import Skew
from service.channels.sms.errors import TwilioError
from service.channels.sms.settings import SmsSettings

SEND_TIMEOUT = 30.0
"""A send that we give up on may still take effect."""
LIST_TIMEOUT = 10.0
FAILURES = (*NO_ANSWER, TwilioException, ValueError)
"""What a call may raise. A refusal is a `TwilioRestException`."""
_PAGE = 200
_LATEST = 20


class Listed(NamedTuple):
    """A text in Twilio's list, in either direction."""

    sid: str
    sender: str
    to: str
    body: str
    at: float
    """When Twilio took it, on our clock, cut to a whole second."""
    is_inbound: bool
    has_media: bool
    status: str
    error_code: int | None


def described(failure: Exception) -> str:
    """One of `FAILURES` in our own words, as Twilio's quote the phone number."""
    if isinstance(failure, TwilioRestException):
        return f"Twilio {failure.status}, {TwilioError(failure.code).described}"
    return f"Twilio does not answer ({type(failure).__name__})"


class TwilioApi:
    def __init__(self, settings: SmsSettings, clock: Callable[[], float]) -> None:
        self._settings, self._connections, self._skew = settings, Connections(), Skew(clock)
        http = _Http(self._connections, self._skew)
        client = Client(settings.twilio_account_sid, settings.twilio_auth_token, http_client=http)
        if settings.twilio_api_url:
            client.api.base_url = settings.twilio_api_url
        self._messages = client.messages

    async def close(self) -> None:
        await self._connections.close()

    async def send(self, to: str, body: str) -> None:
        callback = f"{self._settings.public_url}/sms/status"
        await self._messages.create_async(
            to=to, from_=self._settings.twilio_from_number, body=body, status_callback=callback
        )

    async def received_since(self, moment: float) -> list[Listed]:
        """The texts to our number, the oldest first."""
        texts = await self._since(moment, to=self._settings.twilio_from_number)
        return [text for text in texts if text.is_inbound]

    async def sent_since(self, moment: float) -> list[Listed]:
        return await self._since(moment, from_=self._settings.twilio_from_number)

    async def latest_to(self, number: str) -> list[Listed]:
        """Our last few texts to that number. A date would filter out those that still wait at Twilio."""
        return await self._list(to=number, from_=self._settings.twilio_from_number, limit=_LATEST)

    async def _since(self, moment: float, **filters: object) -> list[Listed]:
        ahead = self._skew.ahead
        texts = await self._list(
            date_sent_after=datetime.fromtimestamp(moment - ahead, UTC), page_size=_PAGE, **filters
        )
        if self._skew.ahead > ahead + 1:  # The answer has shown that we asked for too late a date.
            return await self._since(moment, **filters)
        return [text for text in texts if text.at + 1 > moment]

    async def _list(self, **filters: object) -> list[Listed]:
        return [
            Listed(
                each.sid,
                each.from_ or "",
                each.to or "",
                each.body or "",
                self._skew.on_our_clock(each.date_created.timestamp()),
                each.direction == "inbound",
                each.num_media not in (None, "", "0"),
                each.status,
                each.error_code,
            )
            for each in reversed(await self._messages.list_async(**filters))
        ]


class _Http(AsyncHttpClient):  # type: ignore[misc]
    def __init__(self, connections: Connections, skew: Skew) -> None:
        super().__init__(logging.getLogger(__name__), is_async=True)
        self._connections, self._skew = connections, skew

    async def request(self, method: str, uri: str, **given: Any) -> Response:
        asked_at, seconds = self._skew.clock(), LIST_TIMEOUT if method == "GET" else SEND_TIMEOUT
        credentials = b64encode(":".join(given["auth"]).encode()).decode()
        headers = {**given["headers"], "Authorization": f"Basic {credentials}"}
        answer = await self._connections.request(
            method, uri, seconds, params=given["params"], data=given["data"], headers=headers
        )
        response = Response(answer.status, answer.body.decode(), answer.headers)
        if not 200 <= answer.status < 300:  # For a list, the client would drop Twilio's error code.
            raise Version.exception(method, uri, response, "Refused")
        self._skew.note(asked_at, answer.headers.get("date", ""))
        return response
