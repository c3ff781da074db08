"""What is sent in a page's place when it is not in view: a push, or else a word in its player's chat."""

from collections.abc import Collection

from service.app.inputs import ReachChange
from service.app.records import Player, person_at
from service.channels.browser import CAPABILITIES, PUSH
from service.chat.addresses import address, channel_of, local_id
from service.chat.messages import Message, Post
from service.chat.text import Text, paragraphs
from service.chat.translator import Translator
from service.store.store import Store
from service.table.quiet import Quiet


def unattended(browser: str, message: Message) -> ReachChange | None:
    """The input that makes the app try the person's other device, or None if they have no other."""
    return ReachChange(address=browser, state="unattended") if message.has_fallback else None


class Ping:
    def __init__(self, message: Message, store: Store, default_zone: str | None) -> None:
        self._message, self._now, records = message, store.clock(), store.directory.records()
        self._person = person = person_at(records, message.to) or Player(message.to)
        self._table = table = records.table(message.table) if message.table else None
        # A feed is written at any hour, so the message comes without its reader's quiet hours.
        zone, hours = person.chosen_zone or person.zone or default_zone, person.quiet_hours
        self._quiet = (
            Quiet(zone, *hours) if zone and hours and table and table.options.keeps_quiet_hours else None
        )

    def as_push(self, language: str) -> Post | None:
        """The message as a push, if it needs one. It may show on a locked screen: no dice, and no names."""
        message, quiet = self._message, self._quiet
        to, text = address(PUSH, local_id(message.to)), self._headline(language)
        if message.announces:
            return Post(to=to, table=message.table, text=text, quiet=quiet)
        # By day a silent prompt is a visit's next cup. At night it is for someone who has just acted.
        is_night = quiet is not None and quiet.covers(self._now)
        if message.silent and not is_night:
            return None
        return Post(
            to=to,
            table=message.table,
            text=text,
            turn=message.turn,
            perishable=True,
            silent=message.silent,
            has_fallback=message.has_fallback,
            quiet=None if is_night and message.is_notice else quiet,
        )

    def in_chat(self, channels: Collection[str]) -> Post | None:
        """A timeout or a result, for the person's chat. A turn is left to the app, which prompts afresh."""
        message, person = self._message, self._person
        is_told_in_group = (
            message.announces == "result" and self._table and self._table.group in person.groups
        )
        chats = [
            each.address for each in person.devices if each.reachable and channel_of(each.address) in channels
        ]
        if is_told_in_group or not (message.announces and chats):
            return None
        text = paragraphs(self._headline(person.language or ""), message.text)
        return Post(to=chats[0], table=message.table, text=text, quiet=self._quiet, reader=message.reader)

    def _headline(self, language: str) -> Text:
        tr = Translator(self._person.chosen_language or language, CAPABILITIES)
        code = self._message.table or ""
        match self._message.announces:
            case "result":
                return tr.say("The game at table {code} is over.", code=code)
            case "timeout":
                return tr.say("You ran out of time at table {code}.", code=code)
        return tr.say("It is your turn at table {code}.", code=code)
