"""The one parser for typed text and button data, on every channel.

This module handles lines, table codes and the commands that take free text; `phrases` reads the commands
made of known words, and `loose` whatever else people type. The words themselves are in `languages`.
"""

import re
import unicodedata
from functools import lru_cache
from typing import Literal

from msgspec.structs import replace

from service.chat.commands import (
    Command,
    Ignore,
    Link,
    Open,
    OptOut,
    Parsed,
    SetOptions,
    SetPreference,
    Show,
    Talk,
    Unclear,
)
from service.chat.parser import devices, social, words
from service.chat.parser.grammar import matches
from service.chat.parser.loose import read_loose
from service.chat.parser.opening import read_new, read_open
from service.chat.parser.options import is_option
from service.chat.parser.phrases import SEVERAL, UNKNOWN, is_move, near_miss, read_phrase
from service.chat.parser.sentences import is_name, name_in
from service.chat.parser.spelling import fold
from service.chat.parser.tokens import SEPARATOR, split_head, tokenize, value_of
from service.chat.parser.words import Languages
from service.table.commands import Join, Kick
from service.table.quiet import parse_hours

__all__ = ["MAX_TEXT", "command_form", "is_move", "parse"]

MAX_TEXT = 500

_Setting = Literal["timezone", "quiet", "language", "name"]
_SETTINGS: dict[str, _Setting] = {name: name for name in ("timezone", "quiet", "language", "name")}

_CODE = re.compile(r"[A-Z][2-9][A-Z2-9]{2,4}")
_MISTYPED_CODE = re.compile(r"(?=.*[A-Z])(?=.*[0-9])[A-Z0-9]{4,6}")
_FIRST_WORD = re.compile(r"\W*(\w+)(?![\w'’])[:,.!?)\]\"”-]*\s*")
_LAST_WORD = re.compile(r"\s[#(]?(\w+)\W*$")
_BOT_NAME = re.compile(r"^(\W*[^\W\d]+)@\w+|^\s*@\w+bot\b", re.IGNORECASE)
_BARE_WORDS = re.compile(r"[^\W\d]+(?: [\w#'’ -]+)?\.?")
_SIGNATURE = re.compile(r"\s*(?:--|__|[-–—~]\s*[^\W\d])")
_QUOTE = '["“”„«»]'
_REACTION = re.compile(
    rf"\s*(?:{words.REACTION_VERBS})\b.{{0,40}}{_QUOTE}"
    rf"|\s*{_QUOTE}(?s:.+){_QUOTE}.{{0,30}}\b(?:{words.REACTION_VERBS})\b"
    rf"|\W+(?:{words.REACTION_LINKS})\s+{_QUOTE}"
    rf"|(?:{words.REACTION_VERBS}) (?:{words.REACTION_THINGS})\W*$"
)


@lru_cache(maxsize=256)  # Nearly all input is one of a few dozen commands on buttons.
def parse(text: str, languages: Languages = None) -> Parsed:
    """What a message asks for. Whether that is legal, and at which table, is for others to say.

    With `languages`, a move in any other language is only a guess, unless it has a slash.
    """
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
    parsed = _parse_line(first, languages)
    if isinstance(parsed.command, Unclear):
        return parsed
    for other in map(_parse_line, later):
        differs = other.command != parsed.command or other.code not in (None, parsed.code)
        if other.command == SEVERAL or (differs and is_move(other.command)):
            return Parsed(SEVERAL, parsed.code)
    said = " ".join(tokenize(first))
    if said in words.EVERYDAY and "/" not in first and not all(map(_may_be_signature, later)):
        return Parsed(Unclear("unsure", words.COMMANDS[said]), in_sentence=True)
    return parsed


def command_form(text: str) -> Literal["slash", "capitals", "loose"]:
    """How deliberately it is written: `/leave`, `LEAVE` with nothing but its arguments, or any other way."""
    _, text = _leading_code(_BOT_NAME.sub(r"\1", text.strip()))
    if split_head(text)[0]:
        return "slash"
    return "capitals" if _BARE_WORDS.fullmatch(text) and text.split()[0].isupper() else "loose"


def _may_be_signature(line: str) -> bool:
    return is_name(line) or matches("aside", tokenize(line)) or not any(map(str.isalpha, line))


def _talk(text: str) -> Parsed | None:
    """All that follows `/chat` is talk, whatever it looks like."""
    code, text = _leading_code(text)
    _, word, rest = split_head(_BOT_NAME.sub(r"\1", text))
    if words.COMMANDS.get(word) != "chat":
        return None
    said = SEPARATOR.sub("", rest).strip()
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


def _parse_line(line: str, languages: Languages = None) -> Parsed:
    code, line = _leading_code(line)
    if code and not any(map(str.isalnum, line)):
        return Parsed(Show("status"), code)
    parsed = _parse_command(_BOT_NAME.sub(r"\1", line) if "@" in line else line, bool(code), languages)
    if code and parsed.code not in (None, code):
        return Parsed(SEVERAL)
    return replace(parsed, code=code) if code else parsed


def _parse_command(line: str, addressed: bool, languages: Languages) -> Parsed:
    slash, word, rest = split_head(line)
    name = words.COMMANDS.get(word, "")
    if name == "askfirst" and rest.strip():
        return replace(_parse_command(f"/{rest.strip()}", addressed, languages), asks_first=True)
    if not slash and word and not name_in(word) and words.COMMANDS.get(split_head(rest)[1]) == "join":
        return _parse_command(rest, addressed, languages)  # As in `please join K7QM`.
    if rest.lstrip().startswith("=") and is_option(word):
        return Parsed(Unclear("usage", "set"))
    if word in words.GAMES and (slash or is_option(rest)):
        return Parsed(read_open(word, rest, is_bare=True) if slash else Unclear("usage", "new"))
    if name == "join":
        return _join(value_of(rest), slash, addressed)
    if name == "start" and (started := _start(value_of(rest), slash)):
        return started
    if name in ("new", "set", "kick", *_SETTINGS):
        return Parsed(_with_text(name, value_of(rest), slash))
    if name in social.NAMES or word in words.SHAKE:
        code, value = _trailing_code(f" {value_of(rest)}")
        if word in words.SHAKE:
            command, code = social.read_shake(value_of(rest), slash) if value_of(rest) else None, None
        else:
            command = social.read_social(name, value.strip(), slash or is_name(value))
        if command:
            return Parsed(command, code)
    if name in devices.NAMES and (about_devices := devices.read_devices(name, value_of(rest), slash)):
        return Parsed(about_devices)
    if name == "begin" and re.search(r"-\s*\d", rest):
        return Parsed(Unclear("usage", name))
    if line.strip() in ("?", "/?", "？"):
        return Parsed(Show("help"))
    if not name and _leading_code(rest)[0] and near_miss(word) == Unclear("typo", "join"):
        return Parsed(near_miss(word))
    return _parse_phrase(line, slash, languages)


def _parse_phrase(line: str, slash: bool, languages: Languages) -> Parsed:
    code, phrase = _trailing_code(line)
    if not slash:
        return replace(read_loose(phrase, "?" in fold(line), languages), code=code)
    tokens = tokenize(phrase)
    command = read_phrase(tokens, slash)
    return Parsed(OptOut() if isinstance(command, Unclear) and matches("stop", tokens) else command, code)


def _join(value: str, slash: bool, addressed: bool) -> Parsed:
    code, name = _leading_code(value, _CODE if addressed else _MISTYPED_CODE)
    if not code:
        code, name = _trailing_code(value)
        if not (slash or addressed or is_name(name_in(name))):
            return Parsed(UNKNOWN)
    if slash:
        return Parsed(Join(value_of(name)), code)
    name = name_in(value_of(name))
    return Parsed(Join(name if name.istitle() or is_name(name) else ""), code)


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
        return read_new(value, slash)
    if name == "set":
        return _set(value, slash)
    if name == "kick":
        return Kick(value) if slash or is_name(value) else UNKNOWN
    if name == "quiet":
        plausible = not value or value[0].isdecimal() or parse_hours(value) != "unreadable"
    else:
        plausible = is_name(value)
    return SetPreference(_SETTINGS[name], value) if slash or plausible else UNKNOWN


def _set(value: str, slash: bool) -> Command:
    if not value:
        return Show("options")
    _, word, rest = split_head(value)
    if is_option(value):
        return SetOptions(tuple(value.split()))
    if (name := words.COMMANDS.get(word, "")) in _SETTINGS:
        return _with_text(name, value_of(rest), slash)
    return SetOptions(tuple(value.split())) if slash or "=" in value or is_name(value) else UNKNOWN
