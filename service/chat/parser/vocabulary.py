"""The command words that the features declare, and how what follows each is read."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache
from typing import Literal, NamedTuple

from service.chat.commands import Command, Parsed
from service.chat.parser import words
from service.chat.parser.codes import trailing_code
from service.chat.parser.names import is_name
from service.chat.parser.tokens import Tokens, value_of


class Typed(NamedTuple):
    """A line that begins with a command's word."""

    word: str
    """Folded, in whichever language it was typed."""
    rest: str
    slash: bool
    has_code: bool = False
    """A table's code stood before the word."""

    @property
    def value(self) -> str:
        return value_of(self.rest)


Topic = Literal["lobby", "moves", "table", "friends", "settings"]
PhraseReader = Callable[[Tokens], Command | None]
TextReader = Callable[[Typed], Command | None]


@dataclass(frozen=True)
class Word:
    """One command word. Its spellings are in `languages`, under its English name."""

    slashed: str
    """As in `later("/poke")`, which lets each catalogue show its own word for it."""
    alone: Command | None = None
    """What it means with nothing after it."""
    phrase: PhraseReader | None = None
    """Reads the folded words and numbers after it. None if they do not fit."""
    text: TextReader | None = None
    """Reads a name, a time or options as typed, before the other two are tried. It returns None for what
    may be ordinary talk, and a `Parsed` to name a table too."""
    deep_link: Callable[[str], Command | None] | None = None
    """Reads the payload of a link, which arrives as `/start PAYLOAD`. None if it is another word's."""
    opens_table: bool = False
    """Its line may end in a rider."""
    rides_after: frozenset[str] = frozenset()
    """Folded words that stand for this one at the end of a line that opens a table: see `Rider`."""
    manner: Literal["exact", "harmless", "looks", "setting", "button"] = "exact"
    """harmless: filler may stand around it, as in `ok, begin please`. looks: so may anything after its slash
    form. setting: it may follow `/set`. button: nobody types it, so no typo is taken for it."""
    usage: str = ""
    """The answer to arguments that do not fit."""
    help: str = ""
    """Its line in `/help`. Without one it is not listed."""
    topic: Topic = "table"
    """The page of `/help` that lists it."""
    place: int | None = None
    """Its place in Telegram's menu and on the first page of `/help`. Most have none: ten commands fit."""

    @property
    def name(self) -> str:
        return self.slashed.removeprefix("/")


@cache
def vocabulary() -> Mapping[str, Word]:
    """Every feature's words, by English name, in the order in which they are declared."""
    # Imported late, and the only import that goes up to the features: `parse(text)` is a public name
    # that must know every command, and the features are built from the parser's parts.
    from service.features import FEATURES

    return {word.name: word for word in FEATURES.words}


def menu_words() -> list[Word]:
    """Those that have a place in a channel's menu of commands, in that order."""
    return sorted((word for word in vocabulary().values() if word.place), key=lambda word: word.place or 0)


def word_for(spelling: str) -> Word | None:
    """The command that a folded word or phrase names, in any language."""
    return vocabulary().get(words.COMMANDS.get(spelling, ""))


def numbers_only(make: Callable[..., Command], count: int) -> PhraseReader:
    """A reader for a button's data, which is exactly that many whole numbers."""

    def read(rest: Tokens) -> Command | None:
        return make(*map(int, rest)) if len(rest) == count and all(map(str.isdecimal, rest)) else None

    return read


def game_name(make: Callable[[str], Command]) -> PhraseReader:
    """A reader for a game's name, as in `/rules liars`."""

    def read(rest: Tokens) -> Command | None:
        name = "".join(rest)
        game = words.GAMES.get(name) or words.GAMES.get(f"{name}s")
        return make(game) if game else None

    return read


def with_table_code(read: Callable[[str, bool], Command | None]) -> TextReader:
    """A reader for text that may end in a table's code. `read` gets the text before the code, and whether
    a command is plainly meant: the line has a slash, or the text could be a name."""

    def read_line(typed: Typed) -> Parsed | None:
        code, value = trailing_code(f" {typed.value}")
        command = read(value.strip(), typed.slash or is_name(value))
        return Parsed(command, code) if command else None

    return read_line
