"""Twilio's webhooks: texts from players, and reports on the texts that we sent."""

import asyncio
import logging
import re
from urllib.parse import parse_qsl

from starlette.datastructures import FormData
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import BaseRoute, Route
from twilio.request_validator import RequestValidator

from service.app.inputs import PlayerInput, ReachChange
from service.channels.receiving import MAX_BODY, Receiver
from service.channels.sms import SMS
from service.channels.sms.errors import TwilioError
from service.channels.sms.hold import hold_texts
from service.channels.sms.numbers import read_number, region_of, zone_of
from service.channels.sms.settings import SmsSettings
from service.chat.addresses import address
from service.chat.parser.words import OPT_IN_KEYWORDS, OPT_OUT_KEYWORDS
from service.intake import Intake
from service.logs import log
from service.store.store import Store

_KEYWORDS = {
    **dict.fromkeys(OPT_OUT_KEYWORDS, "STOP"),
    **dict.fromkeys(OPT_IN_KEYWORDS, "START"),
    **dict.fromkeys(("help", "info"), "HELP"),
}
"""Twilio acts on these as whole texts, and answers them. The kinds are named as in its `OptOutType`."""
_EMPTY_TWIML = '<?xml version="1.0" encoding="UTF-8"?><Response></Response>'
_LONGEST_SID = 64

_logger = logging.getLogger(__name__)


class SmsReceiver(Receiver):
    def __init__(self, settings: SmsSettings, store: Store, intake: Intake) -> None:
        self._settings, self._store, self._intake = settings, store, intake
        self._validator = RequestValidator(settings.twilio_auth_token)

    def routes(self) -> list[BaseRoute]:
        return [
            Route("/sms", self._text, methods=["POST"], max_body_size=MAX_BODY),
            Route("/sms/status", self._status, methods=["POST"], max_body_size=MAX_BODY),
        ]

    async def _signed_form(self, request: Request) -> FormData:
        fields = parse_qsl((await request.body()).decode(errors="replace"), keep_blank_values=True)
        form = FormData(list(fields))
        # Twilio signs the address that it called, which a TLS proxy hides from us.
        query = request.scope["query_string"].decode("latin-1")
        url = f"{self._settings.public_url}{request.scope['path']}" + (f"?{query}" if query else "")
        signature = request.headers.get("x-twilio-signature", "")
        if not (signature and signature.isascii() and self._validator.validate(url, form, signature)):
            raise HTTPException(403, "Wrong or missing signature.")
        return form

    async def _text(self, request: Request) -> Response:
        form = await self._signed_form(request)
        sid, sender, body = (str(form.get(field, "")) for field in ("MessageSid", "From", "Body"))
        number = read_number(sender)
        if number is None or not 0 < len(sid) <= _LONGEST_SID:
            log(_logger, "text ignored", why="no usable sender or id")
        elif region_of(number) not in self._settings.sms_countries:
            log(_logger, "text ignored", why="not in DICECUP_SMS_COUNTRIES", calling_code=number.country_code)
        else:
            # A caption might be meant as a joke, so a picture is never a move.
            has_media = str(form.get("NumMedia", "0")) not in ("", "0")
            said = PlayerInput(
                sender=address(SMS, sender), text="" if has_media else body, zone=zone_of(number)
            )
            # A host may have given Twilio keywords of their own.
            keyword = str(form.get("OptOutType", "")).upper() or _KEYWORDS.get(body.strip().lower())
            await asyncio.to_thread(self._store_text, f"sms:{sid}", said, keyword)
        return Response(_EMPTY_TWIML, media_type="text/xml")

    def _store_text(self, input_id: str, said: PlayerInput, keyword: str | None) -> None:
        if keyword == "STOP":
            self._intake.note(ReachChange(address=said.sender, state="opted_out"), input_id)
        elif keyword == "START":
            if said.text.strip().lower() in ("yes", "start"):
                # Unless they had opted out, it also answers our question or begins their game.
                self._intake.hear(f"{input_id}:said", said)
            self._intake.note(ReachChange(address=said.sender, state="opted_in"), input_id)
        elif keyword != "HELP":
            self._intake.hear(input_id, said)

    async def _status(self, request: Request) -> Response:
        form = await self._signed_form(request)
        sid, to, code = (str(form.get(field, "")) for field in ("MessageSid", "To", "ErrorCode"))
        if form.get("MessageStatus") in ("undelivered", "failed") and read_number(to):
            error = TwilioError(int(code) if re.fullmatch(r"[0-9]{1,9}", code) else None)
            log(_logger, "text undelivered", logging.WARNING, why=error.described)
            await asyncio.to_thread(self._store_loss, f"sms:status:{sid[:_LONGEST_SID]}", to, error)
        return Response(_EMPTY_TWIML, media_type="text/xml")

    def _store_loss(self, input_id: str, number: str, error: TwilioError) -> None:
        if error.is_the_hosts:
            hold_texts(self._store, f"Twilio reports {error.described}")
        self._intake.note(error.news(address(SMS, number)), input_id)
