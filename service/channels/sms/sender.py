"""Sending texts through Twilio, within the daily caps."""

import asyncio
import logging
from typing import NamedTuple

from aiohttp import ClientConnectorError, ClientError
from twilio.base.exceptions import TwilioException, TwilioRestException
from twilio.http.async_http_client import AsyncTwilioHttpClient
from twilio.rest import Client

from service.app.records import person_at
from service.channels.sending import NEEDLESS, SENT, Outcome, Sender
from service.channels.sms.errors import TwilioError
from service.channels.sms.hold import why_held
from service.channels.sms.settings import SmsSettings
from service.chat.addresses import local_id
from service.chat.deployment import hashed_address
from service.chat.gsm import segments
from service.chat.messages import Message
from service.chat.text import plain
from service.logs import log
from service.store.outboxes import Pace
from service.store.store import Store
from service.table.options import DAY

TIMEOUT = 10.0
_LOOK_AT_CAP_EVERY = 600.0
_EVERYONE = "all"

_logger = logging.getLogger(__name__)


class _Charge(NamedTuple):
    day: str
    cost: int
    budgets: list[tuple[str, int]]


class SmsSender(Sender):
    in_flight = 4
    pace = Pace(steady_gap=1.0)

    def __init__(self, settings: SmsSettings, store: Store) -> None:
        self._settings, self._store = settings, store
        self._http = AsyncTwilioHttpClient()
        self._client = Client(settings.twilio_account_sid, settings.twilio_auth_token, http_client=self._http)
        if settings.twilio_api_url:
            self._client.api.base_url = settings.twilio_api_url

    async def close(self) -> None:
        await self._http.close()

    async def send(self, message: Message) -> Outcome:
        if not (body := plain(message.text)):
            return NEEDLESS
        hashed = hashed_address(message.to, self._settings.sms_hash_key)
        cap = self._settings.sms_daily_cap
        # Two segments at least, or one long text could wait for ever.
        budgets = [(_EVERYONE, cap), (hashed, max(2, cap // 5))]
        charge = _Charge(str(int(self._store.clock() // DAY)), segments(body), budgets)
        if held := await asyncio.to_thread(self._hold_or_charge, message, hashed, charge):
            return held
        try:
            async with asyncio.timeout(TIMEOUT):
                await self._client.messages.create_async(
                    to=local_id(message.to),
                    from_=self._settings.twilio_from_number,
                    body=body,
                    status_callback=f"{self._settings.public_url}/sms/status",
                )
        except TwilioRestException as refusal:
            await self._refund(charge)
            return _outcome_of(refusal, message.to)
        except (TimeoutError, ClientError, TwilioException, ValueError) as error:
            # With no answer the text may have gone, and been billed; if we never connected, it has not.
            if isinstance(error, ClientConnectorError):
                await self._refund(charge)
            return Outcome("retry", failure=f"Twilio does not answer ({type(error).__name__})")
        counts = {"sms_segments": charge.cost}
        await asyncio.to_thread(self._store.directory.count, counts, (), self._store.clock())
        return SENT

    def _hold_or_charge(self, message: Message, hashed: str, charge: _Charge) -> Outcome | None:
        """The outcome of a text that may not go now. None if it may, and the day's budgets are charged."""
        records = self._store.directory.records()
        player = person_at(records, message.to) or records.player(hashed)
        device = player and player.device(hashed if player.id == hashed else message.to)
        if device and (device.opted_out or device.reachable is False) and not message.confirms_opt_out:
            # No `news`: their tables already know that they cannot be reached.
            return NEEDLESS
        if cause := why_held(self._store):
            return Outcome("retry", failure=cause)
        if exceeded := self._store.channel_state.spend(*charge):
            cap, now = self._settings.sms_daily_cap, self._store.clock()
            whose = (
                "DICECUP_SMS_DAILY_CAP" if exceeded == _EVERYONE else "one number's fifth of the daily cap"
            )
            log(_logger, "texts wait until midnight UTC", logging.WARNING, reached=whose, cap=cap)
            return Outcome("retry", min(_LOOK_AT_CAP_EVERY, DAY - now % DAY), is_capped=True)
        return None

    async def _refund(self, charge: _Charge) -> None:
        await asyncio.to_thread(self._store.channel_state.spend, charge.day, -charge.cost, charge.budgets)


def _outcome_of(refusal: TwilioRestException, player: str) -> Outcome:
    error = TwilioError(refusal.code)
    failure = f"Twilio {refusal.status}, {error.described}"
    if error.is_final:
        return Outcome("dropped", failure=failure, news=error.news(player))
    return Outcome("retry", failure=failure)
