"""`/timezone` and `/quiet`, which together say when a player's clock stops."""

from babel.dates import get_timezone_location

from service.app.requester import Requester
from service.chat.buttons import loose_button
from service.chat.parser.hours import parse_hours
from service.chat.parser.zones import clock_label, find_zone, zone_label
from service.chat.text import Text, sentences
from service.chat.translator import ENGLISH, Translator
from service.chat.views import menus
from service.features.account import group_settings
from service.table.quiet import zone_info


def set_zone(requester: Requester, value: str) -> None:
    now, tr = requester.context.now, requester.tr
    if not value:
        _ask_for_zone(requester)
    elif value == menus.EVERY_ZONE:
        requester.reply(tr.say("What time is it for you now? Tap it."), menus.every_zone_keyboard(now))
    elif isinstance(found := find_zone(value, now), str):
        _choose_zone(requester, found)
    else:
        guess = tr.say("Did you mean {zones}?", zones=", ".join(map(zone_label, found))) if found else None
        example = tr.say("Try a large city near you, an offset such as UTC+2, or your time now.")
        buttons = [[loose_button(zone_label(zone), f"timezone {zone}")] for zone in found]
        requester.reply(sentences(tr.say("I don't know that time zone."), guess or example), buttons)


def set_groups_zone(requester: Requester, value: str) -> None:
    tr, found = requester.tr, find_zone(value, requester.context.now)
    zone = found if isinstance(found, str) else None
    if group_settings.change(requester, "zone", zone) and zone:
        requester.reply_in_place(tr.say("The group's time zone is {zone}.", zone=_city(tr, zone)))


def _ask_for_zone(requester: Requester) -> None:
    tr = requester.tr
    current = tr.say("Your time zone is {zone}.", zone=_city(tr, tr.zone)) if tr.zone else None
    if tr.can.metered:
        how = tr.say("Set it like this: /timezone Berlin.")
    else:
        or_type = None if requester.is_button else tr.say("A city works too, as in /timezone Berlin.")
        how = sentences(tr.say("What time is it for you now? Tap it."), or_type)
    buttons = menus.zone_keyboard(tr, requester.context.now)
    requester.reply(sentences(current, how), buttons, may_post=bool(requester.player.tables))


def _choose_zone(requester: Requester, zone: str) -> None:
    requester.player.chosen_zone = zone
    tr, now = requester.tr, requester.context.now
    how = tr.say("To change the group's too, send /timezone group {zone} there.", zone=zone_label(zone))
    shared = group_settings.share(requester, "zone", zone, how)
    done = tr.say(
        "Your time zone is {zone}, where it is {time}.", zone=_city(tr, zone), time=tr.moment(now, now).text
    )
    requester.reply(sentences(done, shared, _quiet_hours(requester)))


def _city(tr: Translator, zone: str) -> str:
    """The zone's city in the reader's language: København for a Dane."""
    if tr.language == ENGLISH or zone.startswith(("UTC", "Etc/")):
        return zone_label(zone)
    return get_timezone_location(zone_info(zone), tr.language, return_city=True)


def set_quiet_hours(requester: Requester, value: str) -> None:
    tr = requester.tr
    hours = parse_hours(value) if value else None
    if hours is None:
        how = None if requester.is_button else tr.say("Change them like this: /quiet 22-8, or /quiet off.")
        text = sentences(_quiet_hours(requester), how)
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
