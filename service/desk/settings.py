"""A player's own settings, and forgetting them."""

from babel import Locale
from babel.dates import get_timezone_location

from service.chat.buttons import loose_button
from service.chat.requests import Set
from service.chat.spelling import fold
from service.chat.text import Text, sentences
from service.chat.views import menus
from service.chat.voice import ENGLISH, LANGUAGES, Voice, supported_language
from service.chat.zones import find_zone, zone_label
from service.desk import routing
from service.desk.callers import Caller
from service.desk.inputs import ForSeat, ForTable
from service.desk.records import Player
from service.table.names import MAX_NAME, clean_name
from service.table.quiet import parse_hours, zone_info


def change_setting(caller: Caller, request: Set) -> None:
    change = {"timezone": _set_zone, "quiet": _set_quiet, "language": _set_language, "name": _set_name}
    change[request.setting](caller, request.value)


def _set_zone(caller: Caller, value: str) -> None:
    now, voice = caller.desk.now, caller.voice
    if not value:
        current = (
            voice.say("Your time zone is {zone}.", zone=_city(voice, voice.zone)) if voice.zone else None
        )
        tap = None if voice.by_text else voice.say("What time is it for you now? Tap it.")
        typed = (
            voice.say("A city works too, as in /timezone Berlin.")
            if tap
            else voice.say("Set it like this: /timezone Berlin.")
        )
        caller.reply(
            sentences(current, tap, typed), menus.zone_keyboard(now), may_post=bool(caller.player.tables)
        )
        return
    found = find_zone(value, now)
    if isinstance(found, list):
        guess = voice.say("Did you mean {zones}?", zones=", ".join(map(zone_label, found))) if found else None
        example = voice.say("Try a large city near you, an offset such as UTC+2, or your time now.")
        buttons = [[loose_button(zone_label(zone), f"timezone {zone}")] for zone in found]
        caller.reply(sentences(voice.say("I don't know that time zone."), guess or example), buttons)
        return
    corrected, caller.player.chosen_zone, shared = caller.player.chosen_zone, found, None
    group = caller.desk.group(caller.said.group) if caller.said.group else None
    if group and (group.zone in (None, corrected) or caller.said.is_admin):
        group.zone, shared = found, voice.say("It also serves those in the group who have named none.")
    _redraw(caller)
    voice = caller.voice
    done = voice.say(
        "Your time zone is {zone}, where it is {time}.",
        zone=_city(voice, found),
        time=voice.moment(now, now).text,
    )
    caller.reply(sentences(done, shared, _quiet_hours(caller)))


def _city(voice: Voice, zone: str) -> str:
    """København for a Dane."""
    if voice.language == ENGLISH or zone.startswith(("UTC", "Etc/")):
        return zone_label(zone)
    return get_timezone_location(zone_info(zone), voice.language, return_city=True)


def _set_quiet(caller: Caller, value: str) -> None:
    voice = caller.voice
    hours = parse_hours(value) if value else None
    if hours is None:
        text = sentences(
            _quiet_hours(caller), voice.say("Change them like this: /quiet 22-8, or /quiet off.")
        )
        caller.reply(text, menus.quiet_keyboard(voice), may_post=bool(caller.player.tables))
    elif hours == "unreadable":
        caller.reply(voice.say("I can't read those hours. Try /quiet 22-8, or /quiet off."))
    elif hours == "too_long":
        caller.reply(voice.say("Quiet hours last 12 hours at most, as in /quiet 21-9."))
    else:
        caller.player.quiet_hours = None if hours == "off" else hours
        when = voice.say("This counts from your next turn.") if caller.player.tables else None
        caller.reply(sentences(_quiet_hours(caller), when))


def _quiet_hours(caller: Caller) -> Text:
    voice, hours = caller.voice, caller.player.quiet_hours
    if hours is None:
        return voice.say("You have no quiet hours.")
    start, end = (f"{minutes // 60:02}:{minutes % 60:02}" for minutes in hours)
    if voice.zone is None:
        return voice.say(
            "Your quiet hours, {start}-{end}, need a time zone: /timezone.", start=start, end=end
        )
    return voice.say("From {start} to {end} your clock stops and I leave you alone.", start=start, end=end)


def _set_language(caller: Caller, value: str) -> None:
    language = supported_language(value) or next(
        (code for code in LANGUAGES if fold(value) in _names(code)), None
    )
    if language is None:
        offered = ", ".join(f"{code} ({_own_name(code)})" for code in LANGUAGES)
        text = caller.voice.say("I speak {languages}. Choose like this: /language en.", languages=offered)
        caller.reply(text, [[loose_button(_own_name(code), f"language {code}") for code in LANGUAGES]])
        return
    caller.player.chosen_language = language
    table = routing.group_table(caller)
    is_onlooker = table is not None and not table.ending and table.code not in caller.player.tables
    if caller.said.group and (caller.said.is_admin or not is_onlooker):
        caller.desk.group(caller.said.group).language = language
        _redraw(caller)
    caller.reply(caller.voice.say("From now on I speak English."))


def _own_name(language: str) -> str:
    return (Locale(language).get_language_name() or language).capitalize()


def _names(language: str) -> set[str]:
    """What the language is called in each of ours."""
    return {fold(Locale(language).get_language_name(other) or "") for other in LANGUAGES}


def _set_name(caller: Caller, value: str) -> None:
    voice, player, name = caller.voice, caller.player, clean_name(value)
    if len(value) > 2 * MAX_NAME or (len(name) == MAX_NAME and len(value) > MAX_NAME):
        caller.reply(voice.say("A name has {n} characters at most.", n=MAX_NAME))
    elif not name:
        caller.reply(
            sentences(_your_name(voice, caller.name), voice.say("Choose a name like this: /name Dave."))
        )
    else:
        player.chosen_name = name
        for code in player.tables:
            caller.desk.forward(code, ForSeat(player=player.id, what="renamed", name=name))
        caller.reply(_your_name(voice, name))


def _your_name(voice: Voice, name: str) -> Text:
    return voice.say("You play as {name}.", name=name) if name else []


def _redraw(caller: Caller) -> None:
    if (table := routing.group_table(caller)) and not table.ending:
        caller.desk.forward(table.code, ForTable(what="redraw"))


def forget(caller: Caller, confirmed: bool) -> None:
    desk, player, voice = caller.desk, caller.player, caller.voice
    if not confirmed and any(table.game for table in desk.tables_of(player)):
        text = voice.say("You are in a game, and would leave it for good. If you are sure, send /forget all.")
        caller.reply(
            text,
            [[loose_button(voice.words("Forget me"), "forget all", "danger")]] if caller.in_private else None,
        )
        return
    caller.reply(voice.say("I have erased your name, your settings and your results."))
    for code in (*player.tables, *player.past_tables):
        desk.forward(code, ForSeat(player=player.id, what="forgotten"))
    for group_id in player.ranked_in:
        if group := desk.records.group(group_id):
            group.standings.pop(player.id, None)
    desk.records.drop(player)
    if guesses := routing.recent_wrong_codes(player, desk.now):
        desk.records.put(Player(player.id, wrong_codes=guesses))
