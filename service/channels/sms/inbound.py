"""Twilio's webhooks: texts from players, and reports on the texts that we sent."""

import asyncio
import logging
import math
import re
from urllib.parse import parse_qsl

from starlette.datastructures import FormData
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import BaseRoute, Route
from twilio.request_validator import RequestValidator

from service.channels.receiving import MAX_BODY, Receiver
from service.channels.sms.api import TwilioApi
from service.channels.sms.arrivals import LOST, Arrivals, keyword_in
from service.channels.sms.errors import TwilioError
from service.channels.sms.numbers import read_number
from service.channels.sms.policies import policy_routes
from service.channels.sms.settings import SmsSettings
from service.channels.sms.troubles import note_webhook_works
from service.channels.sms.watch import SmsWatch
from service.intake import Intake
from service.logs import log
from service.store.store import Store

_EMPTY_TWIML = '<?xml version="1.0" encoding="UTF-8"?><Response></Response>'
_LOG_REFUSALS_EVERY = 60.0
"""Anyone can cause one."""

_logger = logging.getLogger(__name__)


class SmsReceiver(Receiver):
    def __init__(self, settings: SmsSettings, store: Store, intake: Intake) -> None:
        self._settings, self._store, self._arrivals = settings, store, Arrivals(settings, store, intake)
        self._validator = RequestValidator(settings.twilio_auth_token)
        self._api, self._refusal_logged_at = TwilioApi(settings, store.clock), -math.inf
        self.watch = SmsWatch(store, self._api, self._arrivals)

    def routes(self) -> list[BaseRoute]:
        return [
            Route("/sms", self._text, methods=["POST"], max_body_size=MAX_BODY),
            Route("/sms/status", self._status, methods=["POST"], max_body_size=MAX_BODY),
            *policy_routes(self._settings),
        ]

    async def close(self) -> None:
        await self._api.close()

    async def _signed_form(self, request: Request) -> FormData:
        fields = parse_qsl((await request.body()).decode(errors="replace"), keep_blank_values=True)
        form = FormData(list(fields))
        # Twilio signs the address that it called, which a TLS proxy hides from us.
        query = request.scope["query_string"].decode("latin-1")
        url = f"{self._settings.public_url}{request.scope['path']}" + (f"?{query}" if query else "")
        signature = request.headers.get("x-twilio-signature", "")
        if signature and signature.isascii() and self._validator.validate(url, form, signature):
            return form
        if signature and abs(self._store.clock() - self._refusal_logged_at) >= _LOG_REFUSALS_EVERY:
            self._refusal_logged_at = self._store.clock()
            advice = "compare PUBLIC_URL and TWILIO_AUTH_TOKEN with Twilio's console"
            log(_logger, "a call with a wrong Twilio signature was refused", logging.WARNING, advice=advice)
        raise HTTPException(403, "Wrong or missing signature.")

    async def _text(self, request: Request) -> Response:
        await asyncio.to_thread(self._store_text, await self._signed_form(request))
        return Response(_EMPTY_TWIML, media_type="text/xml")

    def _store_text(self, form: FormData) -> None:
        sid, sender, body = (str(form.get(field, "")) for field in ("MessageSid", "From", "Body"))
        has_media = str(form.get("NumMedia", "0")) not in ("", "0")
        # A host may have given Twilio keywords of their own.
        keyword = str(form.get("OptOutType", "")).upper() or keyword_in(body)
        self._arrivals.store_text(sid, sender, body, has_media, keyword)
        note_webhook_works(self._store)

    async def _status(self, request: Request) -> Response:
        form = await self._signed_form(request)
        sid, to, code = (str(form.get(field, "")) for field in ("MessageSid", "To", "ErrorCode"))
        if form.get("MessageStatus") in LOST and read_number(to):
            error = TwilioError(int(code) if re.fullmatch(r"[0-9]{1,9}", code) else None)
            await asyncio.to_thread(self._arrivals.store_loss, sid, to, error)
        elif form.get("MessageStatus") == "delivered":
            await asyncio.to_thread(self._arrivals.note_alive, to)
        return Response(_EMPTY_TWIML, media_type="text/xml")
