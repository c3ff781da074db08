"""A player's own settings: name, language, time zone and quiet hours."""

import re
from typing import Literal

from babel import Locale
from babel.dates import get_timezone_location
from msgspec import Struct
from msgspec.structs import replace

from service.app.confirming import is_deliberate
from service.app.requester import Requester
from service.chat.buttons import loose_button
from service.chat.commands import Command
from service.chat.parser.hours import parse_hours
from service.chat.parser.names import is_name
from service.chat.parser.phrases import UNKNOWN
from service.chat.parser.spelling import fold
from service.chat.parser.vocabulary import Typed
from service.chat.parser.zones import clock_label, find_zone, zone_label
from service.chat.text import Text, lines, sentences
from service.chat.translator import ENGLISH, LANGUAGES, Translator, language_name, later, supported_language
from service.chat.views import doubts, menus
from service.table.commands import Signal
from service.table.model import Table
from service.table.names import MAX_NAME, clean_name
from service.table.quiet import zone_info

Setting = Literal["timezone", "quiet", "language", "name"]
_GroupSetting = Literal["zone", "language"]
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
    if command.setting in ("timezone", "language") and (word := _FOR_THE_GROUP.match(command.value)):
        _set_for_group(requester, command.setting, command.value[word.end() :])
        return
    setters = {"timezone": _set_zone, "quiet": _set_quiet, "language": _set_language, "name": _set_name}
    setters[command.setting](requester, command.value)


def _set_for_group(requester: Requester, setting: str, value: str) -> None:
    """As in `/timezone group Berlin`. The player's own setting stays as it is."""
    tr, is_zone = requester.tr, setting == "timezone"
    found = find_zone(value, requester.context.now) if is_zone else _find_language(value)
    if requester.input.group is None:
        requester.reply(tr.say("Send that in the group that it is for."))
    elif not _may_set_for_group(requester, "zone" if is_zone else "language"):
        requester.reply(tr.say("Only an admin, or whoever set it, can change that for the group."))
    elif not (value and isinstance(found, str)):
        requester.reply(tr.say("Set the group's like this: /timezone group Berlin, or /language group en."))
    elif is_zone:
        _choose_for_group(requester, "zone", found)
        requester.reply_in_place(tr.say("The group's time zone is {zone}.", zone=_city(tr, found)))
    else:
        _choose_for_group(requester, "language", found)
        requester.reply_in_place(replace(tr, language=found).say("From now on I speak English."))


def _may_set_for_group(requester: Requester, setting: _GroupSetting) -> bool:
    """What nobody is known to have chosen is open to anyone but the onlookers of a game."""
    if requester.input.is_admin:
        return True
    if requester.group and (chooser := requester.group.chosen_by.get(setting)):
        return chooser == requester.player.id
    table = requester.group_table
    return table is None or bool(table.ending) or table.code in requester.player.tables


def _choose_for_group(requester: Requester, setting: _GroupSetting, value: str) -> None:
    group, player = requester.context.group(requester.input.group or ""), requester.player
    setattr(group, setting, value)
    group.chosen_by[setting] = player.id
    if group.id not in player.chose_for:
        player.chose_for.append(group.id)
    _redraw(requester)


def _share_with_group(requester: Requester, setting: _GroupSetting, value: str) -> Text | None:
    """A player's own choice serves their group only if that has none yet. Returns what to tell them."""
    if requester.input.group is None:
        return None
    tr, current = requester.tr, getattr(requester.group, setting, None)
    if current is None:
        _choose_for_group(requester, setting, value)
        return tr.say("It also serves those in the group who have named none.")
    if current == value or not _may_set_for_group(requester, setting):
        return None
    if setting == "zone":
        return tr.say("To change the group's too, send /timezone group {zone} there.", zone=zone_label(value))
    return tr.say("To change the group's too, send /language group {code} there.", code=value)


def _set_zone(requester: Requester, value: str) -> None:
    now, tr = requester.context.now, requester.tr
    if not value:
        current = tr.say("Your time zone is {zone}.", zone=_city(tr, tr.zone)) if tr.zone else None
        tap = None if tr.can.metered else tr.say("What time is it for you now? Tap it.")
        typed = (
            later("A city works too, as in /timezone Berlin.")
            if tap
            else later("Set it like this: /timezone Berlin.")
        )
        requester.reply(
            sentences(current, tap, _unless_tapped(requester, tr.say(typed))),
            menus.zone_keyboard(now),
            may_post=bool(requester.player.tables),
        )
        return
    found = find_zone(value, now)
    if isinstance(found, list):
        guess = tr.say("Did you mean {zones}?", zones=", ".join(map(zone_label, found))) if found else None
        example = tr.say("Try a large city near you, an offset such as UTC+2, or your time now.")
        buttons = [[loose_button(zone_label(zone), f"timezone {zone}")] for zone in found]
        requester.reply(sentences(tr.say("I don't know that time zone."), guess or example), buttons)
        return
    requester.player.chosen_zone = found
    shared = _share_with_group(requester, "zone", found)
    tr = requester.tr
    done = tr.say(
        "Your time zone is {zone}, where it is {time}.",
        zone=_city(tr, found),
        time=tr.moment(now, now).text,
    )
    requester.reply(sentences(done, shared, _quiet_hours(requester)))


def _unless_tapped(requester: Requester, how_to_type: Text) -> Text:
    return [] if requester.is_button else how_to_type


def _city(tr: Translator, zone: str) -> str:
    """København for a Dane."""
    if tr.language == ENGLISH or zone.startswith(("UTC", "Etc/")):
        return zone_label(zone)
    return get_timezone_location(zone_info(zone), tr.language, return_city=True)


def _set_quiet(requester: Requester, value: str) -> None:
    tr = requester.tr
    hours = parse_hours(value) if value else None
    if hours is None:
        text = sentences(
            _quiet_hours(requester),
            _unless_tapped(requester, tr.say("Change them like this: /quiet 22-8, or /quiet off.")),
        )
        requester.reply(text, menus.quiet_keyboard(tr), may_post=bool(requester.player.tables))
    elif hours == "unreadable":
        requester.reply(tr.say("I can't read those hours. Try /quiet 22-8, or /quiet off."))
    elif hours == "too_long":
        requester.reply(tr.say("Quiet hours last 12 hours at most, as in /quiet 21-9."))
    else:
        requester.player.quiet_hours = None if hours == "off" else hours
        when = tr.say("This counts from your next turn.") if requester.player.tables else None
        requester.reply(sentences(_quiet_hours(requester), when))


def _quiet_hours(requester: Requester) -> Text:
    tr, hours = requester.tr, requester.player.quiet_hours
    if hours is None:
        return tr.say("You have no quiet hours.")
    start, end = map(clock_label, hours)
    if tr.zone is None and requester.is_button:
        return tr.say(
            "Your quiet hours, {start}-{end}, need a Time zone, which is in Settings.", start=start, end=end
        )
    if tr.zone is None:
        return tr.say("Your quiet hours, {start}-{end}, need a time zone: /timezone.", start=start, end=end)
    return tr.say("From {start} to {end} your clock stops and I leave you alone.", start=start, end=end)


def _find_language(value: str) -> str | None:
    return supported_language(value) or next(
        (code for code in LANGUAGES if fold(value) in _names(code)), None
    )


def _set_language(requester: Requester, value: str) -> None:
    language = _find_language(value)
    if language is None:
        offered = ", ".join(f"{code} ({language_name(code)})" for code in LANGUAGES)
        text = requester.tr.say("I speak {languages}. Choose like this: /language en.", languages=offered)
        text = _unless_tapped(requester, text) or requester.tr.say("Which language?")
        requester.reply(text, [[loose_button(language_name(code), f"language {code}") for code in LANGUAGES]])
        return
    requester.player.chosen_language = language
    context, player = requester.context, requester.player
    if context.has_screen(player.id):
        tables = map(context.records.table, [*player.tables, *player.past_tables])
        context.signal_tables(filter(None, tables), Signal.REDRAW)
    shared = _share_with_group(requester, "language", language)
    requester.reply(sentences(requester.tr.say("From now on I speak English."), shared))


def _names(language: str) -> set[str]:
    """What the language is called in each of ours."""
    return {fold(Locale(language).get_language_name(other) or "") for other in LANGUAGES}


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


def _redraw(requester: Requester) -> None:
    if (table := requester.group_table) and not table.ending:
        requester.context.signal_tables([table], Signal.REDRAW)
