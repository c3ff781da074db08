"""Sending texts through Twilio: within the daily caps, and once, though Twilio has no idempotency key."""

import asyncio
import logging
from contextlib import suppress
from typing import NamedTuple

from aiohttp import ClientConnectorError
from twilio.base.exceptions import TwilioRestException

from service.app.storage import person_at
from service.channels.sending import NEEDLESS, SENT, Outcome, Sender
from service.channels.skew import ROUNDING
from service.channels.sms.api import FAILURES, TwilioApi, described
from service.channels.sms.budgets import NO_SEAT, Budget, budgets_for
from service.channels.sms.errors import TwilioError
from service.channels.sms.settings import SmsSettings
from service.channels.sms.troubles import note_spent, why_held
from service.chat.addresses import local_id
from service.chat.deployment import hashed_address
from service.chat.gsm import segments
from service.chat.messages import Message
from service.chat.text import plain
from service.logs import log
from service.store.memos import MemoStore
from service.store.outboxes import Pace
from service.store.store import Store
from service.table.options import DAY

_LOOK_AT_CAP_EVERY = 600.0
_LOOK_FOR_SEAT_EVERY = 30.0

_logger = logging.getLogger(__name__)


class _Attempt(NamedTuple):
    """A send that has been charged for. It is stored until its outcome is, so it outlasts a crash."""

    at: float
    cost: int
    budgets: list[tuple[str, int]]


class SmsSender(Sender):
    in_flight = 4
    pace = Pace(steady_gap=1.0)

    def __init__(self, settings: SmsSettings, store: Store) -> None:
        self._settings, self._store, self._api = settings, store, TwilioApi(settings, store.clock)

    async def close(self) -> None:
        await self._api.close()

    async def send_with(self, message: Message, memos: MemoStore) -> Outcome:
        if not (body := plain(message.text)):
            return NEEDLESS
        identity = f"{message.to} {message.table} {message.turn} {message.notice} {body}"
        key = f"sms:attempt:{hashed_address(identity, self._settings.sms_hash_key)}"
        if earlier := await asyncio.to_thread(self._store.channel_state.get, key, _Attempt):
            try:
                if await self._has_gone(message, earlier):
                    return await self._note_sent(earlier, key, memos)
            except FAILURES as failure:
                return Outcome("retry", failure=described(failure))
            await asyncio.to_thread(self._refund, earlier, key)
        attempt = await asyncio.to_thread(self._begin, message, body, key)
        if isinstance(attempt, Outcome):
            return attempt
        try:
            await self._api.send(local_id(message.to), body)
        except FAILURES as failure:
            return await self._after_failure(failure, message, attempt, key, memos)
        return await self._note_sent(attempt, key, memos)

    async def _after_failure(
        self, failure: Exception, message: Message, attempt: _Attempt, key: str, memos: MemoStore
    ) -> Outcome:
        is_refused = isinstance(failure, TwilioRestException) and failure.status < 500
        if is_refused or isinstance(failure, ClientConnectorError):
            await asyncio.to_thread(self._refund, attempt, key)
        else:
            # It may have gone. Look at once, as a move counts only if its prompt is known to be out.
            with suppress(*FAILURES):  # The next try looks again.
                if await self._has_gone(message, attempt):
                    return await self._note_sent(attempt, key, memos)
        if isinstance(failure, TwilioRestException) and (error := TwilioError(failure.code)).is_final:
            return Outcome("dropped", failure=described(failure), news=error.news(message.to))
        return Outcome("retry", failure=described(failure))

    async def _has_gone(self, message: Message, attempt: _Attempt) -> bool:
        texts, words = await self._api.latest_to(local_id(message.to)), plain(message.text).split()
        return any(text.body.split() == words and text.at + ROUNDING > attempt.at for text in texts)

    def _begin(self, message: Message, body: str, key: str) -> Outcome | _Attempt:
        """The outcome of a text that may not go now, or else its attempt, which is charged and stored."""
        records, state, now = self._store.directory.records(), self._store.channel_state, self._store.clock()
        hashed = hashed_address(message.to, self._settings.sms_hash_key)
        player = person_at(records, message.to) or records.player(hashed)
        device = player and player.device(hashed if player.id == hashed else message.to)
        if device and (device.opted_out or device.reachable is False) and not message.confirms_opt_out:
            # No `news`: their tables already know that they cannot be reached.
            return NEEDLESS
        if cause := why_held(self._store):
            return Outcome("retry", failure=cause)
        budgets = budgets_for(message, player, hashed, records, self._settings.sms_daily_cap)
        attempt = _Attempt(now, segments(body), [(each.key, each.segments) for each in budgets])
        if exceeded := state.spend(_day_of(now), attempt.cost, attempt.budgets):
            return self._over(next(each for each in budgets if each.key == exceeded), message)
        state.set(key, attempt, kept=DAY)
        return attempt

    def _over(self, budget: Budget, message: Message) -> Outcome:
        if note_spent(self._store, budget.name):
            cap = self._settings.sms_daily_cap
            log(_logger, "texts wait until midnight UTC", logging.WARNING, reached=budget.name, cap=cap)
        if budget.key != NO_SEAT:
            return Outcome("retry", min(_LOOK_AT_CAP_EVERY, DAY - self._store.clock() % DAY), is_capped=True)
        # Kept, these would spend tomorrow's share too. Only the carriers' notice must not be lost.
        return Outcome("retry", _LOOK_FOR_SEAT_EVERY) if message.is_first_text else NEEDLESS

    def _refund(self, attempt: _Attempt, key: str) -> None:
        self._store.channel_state.delete(key)
        self._store.channel_state.spend(_day_of(attempt.at), -attempt.cost, attempt.budgets)

    async def _note_sent(self, attempt: _Attempt, key: str, memos: MemoStore) -> Outcome:
        memos.delete(key)
        counts = {"sms_segments": attempt.cost}
        await asyncio.to_thread(self._store.usage.add, counts, (), self._store.clock())
        return SENT


def _day_of(moment: float) -> str:
    return str(int(moment // DAY))
