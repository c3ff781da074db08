"""The watch on SMS. Twilio never repeats a call that failed, so what we missed is fetched from its list."""

import asyncio
import logging

from service.channels.sms import SMS
from service.channels.sms.api import FAILURES, Listed, TwilioApi, described
from service.channels.sms.arrivals import LOST, Arrivals, keyword_in, report_id, text_id
from service.channels.sms.errors import TwilioError
from service.channels.sms.troubles import note_missed_texts
from service.channels.watching import Trouble, Watch
from service.logs import log
from service.store.store import Store
from service.table.options import DAY, MINUTE

CHECK_EVERY = 15.0
LISTED_WITHIN = 2.0
"""How long a text may take to show in the list, and its call to reach us."""
_OVERLAP = 5 * MINUTE
"""Each check reads that much again, for a text that was listed late, or a report that came late."""
_OLDEST = DAY
"""Any older, and the store might have forgotten that it has had the text."""
_FIRST_CHECK_KEY = "sms:first-check"

_logger = logging.getLogger(__name__)


class SmsWatch(Watch):
    prefix, is_back = SMS, "Twilio is back"

    def __init__(self, store: Store, api: TwilioApi, arrivals: Arrivals) -> None:
        super().__init__(store)
        self._api, self._arrivals = api, arrivals

    async def check(self) -> float:
        asked_at, proven = self.store.clock(), await self.proven_until()
        since = max(proven - _OVERLAP, asked_at - _OLDEST, await asyncio.to_thread(self._first_check))
        try:
            received, sent = await self._api.received_since(since), await self._api.sent_since(since)
        except FAILURES as failure:
            trouble = Trouble("cannot list Twilio's texts", described(failure), level=logging.WARNING)
            return await self.cut_off(trouble)
        await asyncio.to_thread(self._store_missed_texts, received, asked_at)
        await asyncio.to_thread(self._store_missed_reports, sent)
        await self.reachable(asked_at - LISTED_WITHIN)
        return CHECK_EVERY

    def _first_check(self) -> float:
        """When this store began to watch. A text from before may have been answered from another store."""
        state, now = self.store.channel_state, self.store.clock()
        if (first := state.get(_FIRST_CHECK_KEY, float)) is None or first > now:
            state.set(_FIRST_CHECK_KEY, first := now, kept=None)
        return first

    def _store_missed_texts(self, texts: list[Listed], asked_at: float) -> None:
        # Twilio answers HELP by itself, and makes no call for it.
        texts = [text for text in texts if keyword_in(text.body) != "HELP"]
        unseen = self.store.inboxes.unseen([text_id(text.sid) for text in texts])
        missed = [text for text in texts if text_id(text.sid) in unseen]
        if late := [text for text in missed if asked_at - text.at > LISTED_WITHIN + 1]:
            log(_logger, "texts did not reach the webhook, and were fetched", logging.ERROR, count=len(late))
            note_missed_texts(self.store)
            # Before they are stored, so that a ROLL among them finds its turn's time given back.
            self.store.heartbeat.report_cut_off(SMS, late[0].at, "Twilio's calls did not arrive")
        for text in missed:
            later = texts[texts.index(text) + 1 :]
            heard = [each for each in later if each.sender == text.sender and text_id(each.sid) not in unseen]
            if _is_overruled(text, heard):
                self.store.inboxes.note_seen(text_id(text.sid))
            else:
                keyword = keyword_in(text.body)
                self._arrivals.store_text(text.sid, text.sender, text.body, text.has_media, keyword, text.at)

    def _store_missed_reports(self, sent: list[Listed]) -> None:
        lost = [text for text in sent if text.status in LOST]
        unseen = self.store.inboxes.unseen([report_id(text.sid) for text in lost])
        for text in lost:
            if report_id(text.sid) in unseen:
                self._arrivals.store_loss(text.sid, text.to, TwilioError(text.error_code))


def _is_overruled(missed: Listed, heard_since: list[Listed]) -> bool:
    """Whether a missed STOP or START would undo what its sender has said since. Any text may opt out."""
    if keyword_in(missed.body) == "STOP":
        return any(keyword_in(text.body) == "START" for text in heard_since)
    return keyword_in(missed.body) == "START" and bool(heard_since)
