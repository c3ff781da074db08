"""Twilio's webhooks: texts from players, and reports on the texts that we sent."""

import asyncio
import logging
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
from service.channels.sms.numbers import read_number, region_of, zone_of
from service.channels.sms.settings import SmsSettings
from service.chat.addresses import address
from service.intake import Intake
from service.logs import log

OPTED_OUT_ERROR = 21610
_OPT_OUT = {"STOP", "STOPALL", "UNSUBSCRIBE", "CANCEL", "END", "QUIT", "REVOKE", "OPTOUT"}
_OPT_IN = {"START", "YES", "UNSTOP"}
_ANSWERED_BY_TWILIO = {"HELP", "INFO"}
_EMPTY_TWIML = '<?xml version="1.0" encoding="UTF-8"?><Response></Response>'
_LONGEST_SID = 64

_logger = logging.getLogger(__name__)


class SmsReceiver(Receiver):
    def __init__(self, settings: SmsSettings, intake: Intake) -> None:
        self._settings, self._intake = settings, intake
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
            await asyncio.to_thread(self._store_text, f"sms:{sid}", sender, body, has_media, zone_of(number))
        return Response(_EMPTY_TWIML, media_type="text/xml")

    def _store_text(self, input_id: str, sender: str, body: str, has_media: bool, zone: str | None) -> None:
        player = address(SMS, sender)
        keyword = "".join(filter(str.isalnum, body)).upper()
        if keyword in _OPT_OUT:
            self._intake.note(ReachChange(address=player, state="opted_out"), input_id)
        elif keyword in _OPT_IN:
            self._intake.note(ReachChange(address=player, state="opted_in"), input_id)
        elif body.strip().upper() not in _ANSWERED_BY_TWILIO:
            self._intake.hear(input_id, PlayerInput(sender=player, text="" if has_media else body, zone=zone))

    async def _status(self, request: Request) -> Response:
        form = await self._signed_form(request)
        sid, to, error = (str(form.get(field, "")) for field in ("MessageSid", "To", "ErrorCode"))
        if form.get("MessageStatus") in ("undelivered", "failed") and read_number(to):
            log(_logger, "text undelivered", logging.WARNING, error=error[:10])
            has_opted_out = error == str(OPTED_OUT_ERROR)
            change = ReachChange(
                address=address(SMS, to), state="opted_out" if has_opted_out else "undelivered"
            )
            await asyncio.to_thread(self._intake.note, change, f"sms:status:{sid[:_LONGEST_SID]}")
        return Response(_EMPTY_TWIML, media_type="text/xml")
