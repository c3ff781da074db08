"""The one parser for typed text and button data, on every channel.

This module handles lines, table codes and the commands that take free text; `phrases` reads the rest.
"""

import re
import unicodedata
from functools import lru_cache
from typing import Literal

from service.chat.commands import (
    Command,
    Ignore,
    Link,
    Open,
    Parsed,
    SetOptions,
    SetPreference,
    Show,
    Talk,
    Unclear,
)
from service.chat.parser import devices, social, words
from service.chat.parser.options import is_option
from service.chat.parser.phrases import SEVERAL, UNKNOWN, is_move, near_miss, read_phrase, tokenize
from service.chat.parser.spelling import fold
from service.table.commands import Abandon, Join, Kick, Leave
from service.table.quiet import parse_hours

MAX_TEXT = 500

_Setting = Literal["timezone", "quiet", "language", "name"]
_SETTINGS: dict[str, _Setting] = {name: name for name in ("timezone", "quiet", "language", "name")}

_CODE = re.compile(r"[A-Z][2-9][A-Z2-9]{2,4}")
_MISTYPED_CODE = re.compile(r"(?=.*[A-Z])(?=.*[0-9])[A-Z0-9]{4,6}")
_FIRST_WORD = re.compile(r"\W*(\w+)(?![\w'’])[:,.!?)\]\"”-]*\s*")
_LAST_WORD = re.compile(r"\s[#(]?(\w+)\W*$")
_BOT_NAME = re.compile(r"^(\W*[^\W\d]+)@\w+|^\s*@\w+bot\b", re.IGNORECASE)
_HEAD = re.compile(r"(\W*)([^\W\d_]+(?:['’-][^\W\d_]+)*)(?![\w'’]|-[^\W\d])")
_SEPARATOR = re.compile(r"^(?:[:,=]|\s+[:=](?=\s))")
_SIGNATURE = re.compile(r"\s*(?:--|__|[-–—~]\s*[^\W\d])")
_QUOTE = '["“”„«»]'
_REACTION = re.compile(
    rf"\s*(?:{words.REACTIONS})\b.{{0,40}}{_QUOTE}"
    rf"|\s*{_QUOTE}(?s:.+){_QUOTE}.{{0,20}}\b(?:{words.REACTIONS}|markiert)\b"
    rf"|\W+(?:to|zu|auf|til)\s+{_QUOTE}"
    rf"|(?:{words.REACTIONS}) an? (?:image|photo|video|movie|attachment|message)\W*$"
)


@lru_cache(maxsize=256)  # Nearly all input is one of a few dozen commands on buttons.
def parse(text: str) -> Parsed:
    """What a message asks for. Whether that is legal, and at which table, is for others to say."""
    if len(text) > MAX_TEXT:
        return _talk(text[:MAX_TEXT]) or Parsed(Unclear("too_long"))
    folded = fold(text)
    if not folded.strip():
        return Parsed(Unclear("empty"))
    if talk := _talk(unicodedata.normalize("NFC", text)):
        return talk
    if _REACTION.match(folded):
        return Parsed(Ignore())
    first, *later = _lines(unicodedata.normalize("NFC", text))
    parsed = _parse_line(first)
    if isinstance(parsed.command, Unclear):
        return parsed
    for other in map(_parse_line, later):
        differs = other.command != parsed.command or other.code not in (None, parsed.code)
        if other.command == SEVERAL or (differs and is_move(other.command)):
            return Parsed(SEVERAL, parsed.code)
    return parsed


def _talk(text: str) -> Parsed | None:
    """All that follows `/chat` is talk, whatever it looks like."""
    code, text = _leading_code(text)
    _, word, rest = _head(_BOT_NAME.sub(r"\1", text))
    if words.COMMANDS.get(word) != "chat":
        return None
    said = _SEPARATOR.sub("", rest).strip()
    return Parsed(Talk(said) if said else Unclear("usage", "chat"), code)


def _lines(text: str) -> list[str]:
    """The lines above any marked signature. A lone code or options are joined to the command's line."""
    first, *others = text.splitlines()
    later = []
    for line in others:
        if not any(map(str.isalnum, first)) or _as_code(first.strip(" :")):
            first += f" {line}"
        elif _SIGNATURE.match(line):
            break
        elif is_option(line) and isinstance(_parse_line(first).command, Open | SetOptions):
            first += f" {line}"
        else:
            later.append(line)
    return [first, *later]


def _as_code(word: str, pattern: re.Pattern[str] = _CODE) -> str | None:
    code = fold(word).upper()
    return code if pattern.fullmatch(code) else None


def _leading_code(text: str, pattern: re.Pattern[str] = _CODE) -> tuple[str | None, str]:
    found = _FIRST_WORD.match(text)
    code = found and _as_code(found[1], pattern)
    return (code, text[found.end() :]) if found and code else (None, text)


def _trailing_code(text: str) -> tuple[str | None, str]:
    found = _LAST_WORD.search(text)
    code = found and _as_code(found[1])
    return (code, text[: found.start()]) if found and code else (None, text)


def _parse_line(line: str) -> Parsed:
    code, line = _leading_code(line)
    if code and not any(map(str.isalnum, line)):
        return Parsed(Show("status"), code)
    parsed = _parse_command(_BOT_NAME.sub(r"\1", line) if "@" in line else line, addressed=bool(code))
    if code and parsed.code not in (None, code):
        return Parsed(SEVERAL)
    return Parsed(parsed.command, code) if code else parsed


def _head(line: str) -> tuple[bool, str, str]:
    """Whether there is a slash, the first word folded, and the rest as typed."""
    found = _HEAD.match(line)
    if found is None:
        return line.lstrip().startswith("/"), "", line
    return found[1].rstrip().endswith(("/", "／")), fold(found[2]), line[found.end() :]


def _parse_command(line: str, addressed: bool) -> Parsed:
    slash, word, rest = _head(line)
    name = words.COMMANDS.get(word, "")
    if rest.lstrip().startswith("=") and is_option(word):
        return Parsed(Unclear("usage", "set"))
    if word in words.GAMES and (slash or is_option(rest)):
        return Parsed(_open(words.GAMES[word], rest) if slash else Unclear("usage", "new"))
    if name == "join":
        return _join(_value(rest), slash, addressed)
    if name == "start" and (started := _start(_value(rest), slash)):
        return started
    if name in ("new", "set", "kick", *_SETTINGS):
        return Parsed(_with_text(name, _value(rest), slash))
    if name in social.NAMES or word in words.SHAKE:
        code, value = _trailing_code(f" {_value(rest)}")
        if word in words.SHAKE:
            command, code = social.read_shake(_value(rest), slash) if _value(rest) else None, None
        else:
            command = social.read_social(name, value.strip(), slash or _is_name(value))
        if command:
            return Parsed(command, code)
    if name in devices.NAMES and (about_devices := devices.read_devices(name, _value(rest), slash)):
        return Parsed(about_devices)
    if name == "begin" and re.search(r"-\s*\d", rest):
        return Parsed(Unclear("usage", name))
    if line.strip() in ("?", "/?", "？"):
        return Parsed(Show("help"))
    if not name and _leading_code(rest)[0] and near_miss(word) == Unclear("typo", "join"):
        return Parsed(near_miss(word))
    return _parse_phrase(line, slash)


def _parse_phrase(line: str, slash: bool) -> Parsed:
    code, phrase = _trailing_code(line)
    command = read_phrase(tokenize(phrase), slash)
    if isinstance(command, Leave | Abandon) and "?" in line and not slash:
        # Neither can be undone, and this may be a question to the others.
        command = Unclear("usage", "leave" if isinstance(command, Leave) else "abandon")
    return Parsed(command, code)


def _value(rest: str) -> str:
    """The text after a command word, without the punctuation of the sentence around it."""
    value = " ".join(_SEPARATOR.sub("", rest).split())
    if not value.strip(".!?"):
        return ""
    return value if " " in value else value.rstrip(".!")


def _is_name(text: str) -> bool:
    """Whether text that follows a command word without a slash reads as a name and not as talk."""
    parts = [fold(part).strip(".,!") for part in text.split()]
    return len(parts) <= 3 and "?" not in text and words.SMALL_TALK.isdisjoint(parts)


def _join(value: str, slash: bool, addressed: bool) -> Parsed:
    code, name = _leading_code(value, _CODE if addressed else _MISTYPED_CODE)
    if code:
        return Parsed(Join(_value(name)), code)
    code, name = _trailing_code(value)
    return Parsed(Join(name), code) if slash or addressed or _is_name(name) else Parsed(UNKNOWN)


def _start(payload: str, slash: bool) -> Parsed | None:
    """Telegram's deep links arrive as `/start PAYLOAD`."""
    if code := _as_code(payload.lower().removeprefix("join_")):
        return Parsed(Join(), code)
    if payload.lower().startswith("link_"):
        return Parsed(Link(payload.upper().removeprefix("LINK_")))
    if payload.lower() == "tz":
        return Parsed(SetPreference("timezone"))
    return Parsed(Show("start")) if slash or not any(map(str.isalnum, payload)) else None


def _with_text(name: str, value: str, slash: bool) -> Command:
    if name == "new":
        return _new(value, slash)
    if name == "set":
        return _set(value, slash)
    if name == "kick":
        return Kick(value) if slash or _is_name(value) else UNKNOWN
    if name == "quiet":
        plausible = not value or value[0].isdecimal() or parse_hours(value) != "unreadable"
    else:
        plausible = _is_name(value)
    return SetPreference(_SETTINGS[name], value) if slash or plausible else UNKNOWN


def _set(value: str, slash: bool) -> Command:
    if not value:
        return Show("options")
    _, word, rest = _head(value)
    if is_option(value):
        return SetOptions(tuple(value.split()))
    if (name := words.COMMANDS.get(word, "")) in _SETTINGS:
        return _with_text(name, _value(rest), slash)
    return SetOptions(tuple(value.split())) if slash or "=" in value or _is_name(value) else UNKNOWN


def _new(value: str, slash: bool) -> Command:
    _, word, rest = _head(value)
    if word in words.GAME:
        value = _value(rest)
        _, word, rest = _head(value)
    if not value:
        return Open(None)
    game = words.GAMES.get(word) or words.GAMES.get(f"{word}s")
    if game and (slash or is_option(rest) or _is_name(rest)):
        return _open(game, rest)
    return Unclear("usage", "new") if slash or is_option(value) else UNKNOWN


def _open(game: str, rest: str) -> Open:
    if ending := words.GAME_NAME_ENDINGS.get(game):
        rest = re.sub(rf"(?i)^\s*{ending}\b(?!\s*[=:\d])", "", rest)
    return Open(game, tuple(_value(rest).split()))
