"""Storing players' texts, and reports on ours, whether Twilio has brought them or we have fetched them."""

import logging

from service.app.inputs import PlayerInput, ReachChange
from service.channels.sms import SMS
from service.channels.sms.errors import TwilioError
from service.channels.sms.numbers import read_number, region_of, zone_of
from service.channels.sms.settings import SmsSettings
from service.channels.sms.troubles import hold_texts
from service.chat.addresses import address
from service.chat.deployment import hashed_address
from service.chat.parser.words import OPT_IN_KEYWORDS, OPT_OUT_KEYWORDS
from service.intake import Intake
from service.logs import log
from service.store.store import Store
from service.table.options import DAY, HOUR

LOST = ("undelivered", "failed")
"""The statuses of a text that will never arrive."""
DEAD_AFTER_REPORTS, DEAD_AFTER = 3, HOUR
"""A number that seems dead is given up after that many reports in a row, over at least that long."""
_KEYWORDS = {
    **dict.fromkeys(OPT_OUT_KEYWORDS, "STOP"),
    **dict.fromkeys(OPT_IN_KEYWORDS, "START"),
    **dict.fromkeys(("help", "info"), "HELP"),
}
_LONGEST_SID = 64

_logger = logging.getLogger(__name__)


def keyword_in(body: str) -> str | None:
    """STOP, START or HELP for a text that Twilio acts on and answers. They are named as in `OptOutType`."""
    return _KEYWORDS.get(body.strip().lower())


def text_id(sid: str) -> str:
    return f"sms:{sid[:_LONGEST_SID]}"


def report_id(sid: str) -> str:
    return f"sms:status:{sid[:_LONGEST_SID]}"


class Arrivals:
    def __init__(self, settings: SmsSettings, store: Store, intake: Intake) -> None:
        self._settings, self._store, self._intake = settings, store, intake

    def store_text(
        self,
        sid: str,
        sender: str,
        body: str,
        has_media: bool,
        keyword: str | None,
        sent: float | None = None,
    ) -> None:
        number = read_number(sender)
        if number is None or not 0 < len(sid) <= _LONGEST_SID:
            log(_logger, "text ignored", why="no usable sender or id")
        elif region_of(number) not in self._settings.sms_countries:
            log(_logger, "text ignored", why="not in DICECUP_SMS_COUNTRIES", calling_code=number.country_code)
        else:
            # A caption might be meant as a joke, so a picture is never a move.
            text = "" if has_media else body
            said = PlayerInput(sender=address(SMS, sender), text=text, zone=zone_of(number), sent=sent)
            self._hear(text_id(sid), said, keyword)
            self.note_alive(sender)
        # Also one that was ignored or refused, or Twilio's list would offer it again.
        self._store.inboxes.note_seen(text_id(sid))

    def _hear(self, input_id: str, said: PlayerInput, keyword: str | None) -> None:
        if keyword == "STOP":
            self._intake.note(ReachChange(address=said.sender, state="opted_out"), input_id)
        elif keyword == "START":
            if said.text.strip().lower() in ("yes", "start"):
                # Unless they had opted out, it also answers our question or begins their game.
                self._intake.hear(f"{input_id}:said", said)
            self._intake.note(ReachChange(address=said.sender, state="opted_in"), input_id)
        elif keyword != "HELP":
            self._intake.hear(input_id, said)

    def store_loss(self, sid: str, number: str, error: TwilioError) -> None:
        if not self._store.inboxes.unseen([report_id(sid)]):
            return
        log(_logger, "text undelivered", logging.WARNING, why=error.described)
        if error.is_the_hosts:
            hold_texts(self._store, f"Twilio reports {error.described}")
        is_dead = error.may_be_no_signal and self._count_doubt(number)
        self._intake.note(error.news(address(SMS, number), is_dead), report_id(sid))

    def note_alive(self, number: str) -> None:
        """Forget the reports that the number seems dead."""
        self._store.channel_state.delete(self._doubts_key(number))

    def _count_doubt(self, number: str) -> bool:
        """Counts a report that the number seems dead. Returns whether there have now been enough."""
        state, key, now = self._store.channel_state, self._doubts_key(number), self._store.clock()
        count, first_at = state.get(key, tuple[int, float]) or (0, now)
        state.set(key, (count + 1, first_at), kept=3 * DAY)
        return count + 1 >= DEAD_AFTER_REPORTS and now - first_at >= DEAD_AFTER

    def _doubts_key(self, number: str) -> str:
        return f"sms:doubts:{hashed_address(address(SMS, number), self._settings.sms_hash_key)}"
