"""The commands between games and between players, which take names, times and options."""

import re
from itertools import takewhile

from service.chat.commands import Challenge, Command, Mute, Rematch, SetDaily, Show, Unclear
from service.chat.parser import words
from service.chat.parser.opening import is_variant, read_open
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
    """The rival's name, then the game, then its options. Each may be left out."""
    first = 1 if _starts_with_name(typed) else 0
    name = [*typed[:first], *takewhile(lambda word: not _starts_options(word), typed[first:])]
    rest = typed[len(name) :]
    if rest and fold(rest[0]) in words.GAMES:
        table = read_open(fold(rest[0]), " ".join(rest[1:]))
        return Challenge(" ".join(name), table.game, table.options)
    return Challenge(" ".join(name), None, tuple(rest))


def _starts_with_name(typed: list[str]) -> bool:
    """Even if it could be read as a game or an option, as in `/duel Max` and `/duel Mia liars`."""
    first, second = [*map(fold, typed), "", ""][:2]
    if first in words.GAMES and second in words.GAMES:
        return not is_variant(words.GAMES[second], words.GAMES[first])
    return first in words.GIVEN_NAMES and typed[0].isascii()  # With its dots, Mäx is the game.


def _daily(value: str) -> Command:
    typed = fold(value).split()
    game = next((words.GAMES[word] for word in typed if word in words.GAMES), None)
    not_time = {*words.GAMES, *words.AT, words.GAME_NAME_ENDINGS.get(game or "")}
    time = " ".join(word for word in typed if word not in not_time)
    if time in words.OFF:
        return SetDaily("off")
    minute = parse_clock(time)
    return SetDaily(minute, game) if minute is not None or not typed else Unclear("usage", "daily")
