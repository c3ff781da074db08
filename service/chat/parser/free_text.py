"""The commands that take more than known words: a name, a code, a time or options."""

import re
from typing import Literal, get_args

from service.chat.commands import Command, Link, Parsed, SetOptions, SetPreference, Show, Unclear
from service.chat.parser import words
from service.chat.parser.codes import as_code, leading_code, trailing_code
from service.chat.parser.devices import read_devices
from service.chat.parser.names import is_name, name_in
from service.chat.parser.opening import read_new, read_open
from service.chat.parser.options import is_option
from service.chat.parser.phrases import UNKNOWN
from service.chat.parser.social import read_shake, read_social
from service.chat.parser.tokens import split_head, value_of
from service.table.commands import Join, Kick
from service.table.quiet import parse_hours

_Setting = Literal["timezone", "quiet", "language", "name"]
_SETTINGS: dict[str, _Setting] = {name: name for name in get_args(_Setting)}


def read_free_text(word: str, rest: str, slash: bool, has_code: bool) -> Parsed | None:
    """From a line's first word, folded, and the rest as typed. None leaves the line to the other readers."""
    if rest.lstrip().startswith("=") and is_option(word):
        return Parsed(Unclear("usage", "set"))
    if word in words.GAMES and (slash or is_option(rest)):
        return Parsed(read_open(word, rest, is_bare=True) if slash else Unclear("usage", "new"))
    name, value = words.COMMANDS.get(word, ""), value_of(rest)
    command: Command | None = None
    code = None
    match name:
        case "join":
            return _join(value, slash, has_code)
        case "start":
            return _start(value, slash)
        case "new":
            command = read_new(value, slash)
        case "set":
            command = _set(value, slash)
        case "kick":
            command = Kick(value) if slash or is_name(value) else UNKNOWN
        case _ if name in _SETTINGS:
            command = _preference(_SETTINGS[name], value, slash)
        case "link" | "devices" | "unlink" | "notify":
            command = read_devices(name, value, slash)
        case "stats" | "mute" | "unmute" | "duel" | "daily" | "rematch":
            code, value = trailing_code(f" {value}")
            command = read_social(name, value.strip(), slash or is_name(value))
        case "roll" if value and word in words.SHAKE:
            command = read_shake(value, slash)
        case "begin" if re.search(r"-\s*\d", rest):
            command = Unclear("usage", name)  # As a phrase, a negative number of cups could lose its sign.
    return Parsed(command, code) if command else None


def _join(value: str, slash: bool, has_code: bool) -> Parsed:
    code, name = leading_code(value, or_mistyped=not has_code)
    if not code:
        code, name = trailing_code(value)
        if not (slash or has_code or is_name(name_in(name))):
            return Parsed(UNKNOWN)
    if slash:
        return Parsed(Join(value_of(name)), code)
    name = name_in(value_of(name))
    return Parsed(Join(name if name.istitle() or is_name(name) else ""), code)


def _start(payload: str, slash: bool) -> Parsed | None:
    """Telegram's deep links arrive as `/start PAYLOAD`."""
    if code := as_code(payload.lower().removeprefix("join_")):
        return Parsed(Join(), code)
    if payload.lower().startswith("link_"):
        return Parsed(Link(payload.upper().removeprefix("LINK_")))
    if payload.lower() == "tz":
        return Parsed(SetPreference("timezone"))
    return Parsed(Show("start")) if slash or not any(map(str.isalnum, payload)) else None


def _set(value: str, slash: bool) -> Command:
    if not value:
        return Show("options")
    _, word, rest = split_head(value)
    if is_option(value):
        return SetOptions(tuple(value.split()))
    if setting := _SETTINGS.get(words.COMMANDS.get(word, "")):
        return _preference(setting, value_of(rest), slash)
    return SetOptions(tuple(value.split())) if slash or "=" in value or is_name(value) else UNKNOWN


def _preference(setting: _Setting, value: str, slash: bool) -> Command:
    if setting == "quiet":
        is_plausible = not value or value[0].isdecimal() or parse_hours(value) != "unreadable"
    else:
        is_plausible = is_name(value)
    return SetPreference(setting, value) if slash or is_plausible else UNKNOWN
