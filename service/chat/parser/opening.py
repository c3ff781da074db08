"""The commands that open a table: a game's name, and its options."""

import re

from service.chat.commands import Command, Open, Unclear
from service.chat.parser import words
from service.chat.parser.names import is_name
from service.chat.parser.options import is_option
from service.chat.parser.phrases import UNKNOWN
from service.chat.parser.spelling import fold
from service.chat.parser.tokens import split_head, value_of
from service.chat.parser.vocabulary import Typed
from service.games import GAMES


def read_new(typed: Typed) -> Command:
    value, slash = typed.value, typed.slash
    _, word, rest = split_head(value)
    if word in words.GAME:
        value = value_of(rest)
        _, word, rest = split_head(value)
    if not value:
        return Open(None)
    name = word if word in words.GAMES else f"{word}s"
    if name in words.GAMES and (slash or is_option(rest) or is_name(rest)):
        return read_open(name, rest)
    return Unclear("usage", "new") if slash or is_option(value) else UNKNOWN


def read_open(name: str, rest: str, is_bare: bool = False) -> Open:
    """The name `is_bare` if no `new` came before it."""
    game = words.GAMES[name]
    if ending := words.GAME_NAME_ENDINGS.get(game):
        rest = re.sub(rf"(?i)^\s*{ending}\b(?!\s*[=:\d])", "", rest)
    options = []
    for word in value_of(rest).split():
        if is_variant(other := words.GAMES.get(fold(word)), game):
            game = other or game
        else:
            options.append(words.COUNTRIES.get(fold(word), word))
    or_call = is_bare and not options and words.COMMANDS.get(name) == "liar"
    return Open(game, tuple(options), words.COUNTRIES.get(name, ""), or_call)


def is_variant(other: str | None, game: str) -> bool:
    """As in `/liars perudo`."""
    return other in GAMES and other != game and isinstance(GAMES[other], type(GAMES[game]))
