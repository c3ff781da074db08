"""The commands between games and between players, which take names, times and options."""

import re
from itertools import takewhile

from service.chat.commands import Challenge, Command, Mute, Rematch, SetDaily, Show, Unclear
from service.chat.parser import words
from service.chat.parser.options import is_option
from service.chat.parser.spelling import fold
from service.table.commands import Shake
from service.table.quiet import parse_clock

_WORD = re.compile(r"\w{1,32}")


def read_social(name: str, value: str, is_meant: bool) -> Command | None:
    """None if it may be ordinary talk. It `is_meant` if it has a slash, or `value` could be a name."""
    match name:
        case "daily":
            return _daily(value)
        case "rematch" if words.COMMANDS.get(fold(value)) == "set":
            return Rematch(in_lobby=True)
        case "rematch":
            return Rematch(tuple(value.split())) if is_option(value) or "=" in value else None
        case "stats" if is_meant and fold(value) not in words.POLITE:
            return Show("stats", rival=value)
        case "mute" | "unmute" if is_meant:
            is_on = name == "mute" and fold(value) not in words.OFF
            return Mute(is_on, "" if fold(value) in words.OFF | words.ALL else value)
        case "duel" if is_meant or any(map(_starts_options, value.split())):
            return _duel(value.split())
    return None


def read_shake(value: str, slash: bool) -> Command | None:
    if _WORD.fullmatch(value) and (slash or fold(value) not in words.SMALL_TALK | words.POLITE):
        return Shake(value)
    return Unclear("usage", "shake") if slash else None


def _starts_options(word: str) -> bool:
    return fold(word) in words.GAMES or is_option(word)


def _duel(typed: list[str]) -> Challenge:
    name = list(takewhile(lambda word: not _starts_options(word), typed))
    rest = typed[len(name) :]
    game = words.GAMES.get(fold(rest[0])) if rest else None
    return Challenge(" ".join(name), game, tuple(rest[1:] if game else rest))


def _daily(value: str) -> Command:
    typed = fold(value).split()
    game = next((words.GAMES[word] for word in typed if word in words.GAMES), None)
    time = " ".join(word for word in typed if word not in words.GAMES and word not in words.AT)
    if time in words.OFF:
        return SetDaily("off")
    minute = parse_clock(time)
    return SetDaily(minute, game) if minute is not None or not typed else Unclear("usage", "daily")
