"""`/settings`, and the one command behind `/name`, `/language`, `/timezone` and `/quiet`."""

import re
from typing import Literal

from msgspec import Struct

from service.app.confirming import is_deliberate
from service.app.requester import Requester
from service.chat.buttons import loose_button
from service.chat.commands import Command
from service.chat.parser.hours import parse_hours
from service.chat.parser.names import is_name
from service.chat.parser.phrases import UNKNOWN
from service.chat.parser.vocabulary import Typed
from service.chat.parser.zones import clock_label, zone_label
from service.chat.text import Text, lines, sentences
from service.chat.translator import Translator
from service.chat.views import doubts
from service.features.account import language, nights
from service.table.commands import Signal
from service.table.model import Table
from service.table.names import MAX_NAME, clean_name

Setting = Literal["timezone", "quiet", "language", "name"]
_FOR_THE_GROUP = re.compile(r"(?:group|gruppen?)\b[\s:=]*", re.IGNORECASE)


class SetPreference(Struct, frozen=True):
    setting: Setting
    value: str = ""
    """As typed; empty asks what it is now."""


class ShowSettings(Struct, frozen=True):
    pass


def read(setting: Setting, typed: Typed) -> Command:
    value = typed.value
    if setting == "quiet":
        is_plausible = not value or value[0].isdecimal() or parse_hours(value) != "unreadable"
    else:
        is_plausible = is_name(value)
    return SetPreference(setting, value) if typed.slash or is_plausible else UNKNOWN


def doubt(requester: Requester, table: Table | None, command: SetPreference) -> doubts.Doubt | None:
    """Loose text that would change a name is asked about, as it may be talk."""
    if command.setting != "name" or is_deliberate(requester, is_shouted=command.value.isupper()):
        return None
    name = clean_name(command.value)
    is_change = requester.name and name not in ("", requester.name)
    return doubts.renaming(requester.tr, name, command.value) if is_change else None


def show(requester: Requester, command: ShowSettings) -> None:
    tr, hours, none = requester.tr, requester.player.quiet_hours, requester.tr.words("not set")
    quiet = "-".join(map(clock_label, hours)) if hours else none
    text = lines(
        tr.say("Name: {name}", name=requester.name or none),
        tr.say("Language: English"),
        tr.say("Time zone: {zone}", zone=zone_label(tr.zone) if tr.zone else none),
        tr.say("Quiet hours: {hours}", hours=quiet),
        None if tr.can.buttons else tr.say("To change one: /name, /language, /timezone, /quiet or /devices."),
    )
    buttons = [
        [loose_button(tr.words("Name"), "name"), loose_button(tr.words("Language"), "language")],
        [loose_button(tr.words("Time zone"), "timezone"), loose_button(tr.words("Quiet hours"), "quiet")],
        [loose_button(tr.words("Devices"), "devices")],
    ]
    if requester.player.reachable:
        requester.reply(text, buttons)
    else:
        requester.reply(requester.open_private_chat())


def change(requester: Requester, command: SetPreference) -> None:
    own = {
        "timezone": nights.set_zone,
        "quiet": nights.set_quiet_hours,
        "language": language.set_own,
        "name": _set_name,
    }
    for_group = {"timezone": nights.set_groups_zone, "language": language.set_for_group}
    if command.setting in for_group and (word := _FOR_THE_GROUP.match(command.value)):
        for_group[command.setting](requester, command.value[word.end() :])
    else:
        own[command.setting](requester, command.value)


def _set_name(requester: Requester, value: str) -> None:
    tr, player, name = requester.tr, requester.player, clean_name(value)
    if len(value) > 2 * MAX_NAME or (len(name) == MAX_NAME and len(value) > MAX_NAME):
        requester.reply(tr.say("A name has {n} characters at most.", n=MAX_NAME))
    elif not name:
        requester.reply(
            sentences(_your_name(tr, requester.name), tr.say("Choose a name like this: /name Dave."))
        )
    else:
        player.chosen_name = name
        requester.context.signal_seats(player.tables, player, Signal.RENAMED, name)
        requester.reply(_your_name(tr, name))


def _your_name(tr: Translator, name: str) -> Text:
    return tr.say("You play as {name}.", name=name) if name else []
