"""The commands of the daily bluff, and how they are typed. All begin with `/today`."""

import re
from typing import NamedTuple

from msgspec import Struct

from engine.moves import Call, Claim
from service.chat.buttons import Button, Style, loose_button
from service.chat.commands import Command, Numbers, Unclear
from service.chat.parser import parse, words
from service.chat.parser.hours import parse_clock
from service.chat.parser.spelling import fold
from service.chat.parser.tokens import SEPARATOR, split_head, tokenize
from service.chat.parser.vocabulary import Typed
from service.table.commands import Play

_ON_BUTTON = re.compile(r"#c([0-9a-f]{10})(?: (\d{1,7}) (?:(\d) ([01])|(\d\d)))?")
_CLAIM_AND_LINE = re.compile(r"\s*(\d\d)[\s:,.!-]+(\D.*)", re.DOTALL)


class Aim(NamedTuple):
    """What a button was made for, so that an old one changes nothing."""

    circle: str
    """Its key."""
    day: int
    verdicts: int = 0
    """How many had been given."""


class Today(Struct, frozen=True):
    circle: str = ""
    """The key of one of the player's circles."""
    is_next: bool = False
    """It asks for another of their circles."""


class Judge(Struct, frozen=True):
    verdicts: tuple[bool, ...]
    aim: Aim | None = None


class LeaveClaim(Struct, frozen=True):
    rank: int
    line: str = ""
    aim: Aim | None = None


class AddLine(Struct, frozen=True):
    line: str


class Remind(Struct, frozen=True):
    minute: int | None
    """After midnight. None stops the reminder."""
    or_claim: LeaveClaim | None = None
    """`/today 22` is a claim while one is owed."""


def play_button(label: str, circle_key: str = "", style: Style = "primary") -> Button:
    return loose_button(label, f"today #c{circle_key}" if circle_key else "today", style)


def verdict_button(label: str, aim: Aim, believes: bool) -> Button:
    command = f"today #c{aim.circle} {aim.day} {aim.verdicts} {believes:d}"
    return loose_button(label, command, "success" if believes else "danger")


def claim_button(label: str, aim: Aim, rank: int, style: Style) -> Button:
    return loose_button(label, f"today #c{aim.circle} {aim.day} {rank}", style)


def read(typed: Typed) -> Command | None:
    """What follows `/today`. Without a slash, all that does not fit is ordinary talk about today."""
    value, (_, head, rest) = typed.value, split_head(typed.rest)
    folded = fold(value)
    if not any(map(str.isalnum, value)) or folded.strip(" ,") in words.POLITE:
        return Today()
    if found := _ON_BUTTON.fullmatch(value):
        return _read_button(*found.groups())
    if folded in words.NEXT:
        return Today(is_next=True)
    if folded in words.OFF:
        return Remind(None)
    if words.COMMANDS.get(head) == "chat":
        return AddLine(SEPARATOR.sub("", rest).strip())
    clock = " ".join(word for word in folded.split() if not (typed.slash and word in words.AT))
    if (minute := parse_clock(clock)) is not None:
        return Remind(minute, read_claim(value) if len(value) == 2 else None)
    move = read_verdicts(value) or read_claim(value, may_have_line=True)
    return move or (Unclear("usage", "today") if typed.slash else None)


def _read_button(key: str, day: str | None, count: str | None, verdict: str, rank: str) -> Command:
    if day is None:
        return Today(key)
    if count is None:
        return LeaveClaim(int(rank), aim=Aim(key, int(day)))
    return Judge((verdict == "1",), Aim(key, int(day), int(count)))


def read_verdicts(text: str) -> Judge | None:
    """`true`, `you're lying`, `T L L T L`, `tlltl` or `1T 2L`, in any language."""
    tokens = tokenize(text)
    numbers = [token for token in tokens if token.isdecimal()]
    said = [
        word
        for token in tokens
        if not token.isdecimal()
        for word in ([token] if token in words.VERDICTS else token)
    ]
    is_in_order = not numbers or numbers == [str(n + 1) for n in range(len(said))]
    if said and is_in_order and all(word in words.VERDICTS for word in said):
        return Judge(tuple(words.VERDICTS[word] for word in said))
    return Judge((False,)) if parse(text).command == Play(Call()) else None


def read_claim(text: str, may_have_line: bool = False) -> LeaveClaim | None:
    """`65` or `pair of fours`; with a line, `65 easy`."""
    found = _CLAIM_AND_LINE.fullmatch(text) if may_have_line else None
    has_line = found and fold(found[2]).strip(" .!") not in {"", *words.POLITE}
    rank, line = (found[1], found[2]) if found and has_line else (text, "")
    numbers = parse(rank).command
    if isinstance(numbers, Numbers) and isinstance(numbers.claim, Claim) and not numbers.as_plan:
        return LeaveClaim(numbers.claim.rank, line)
    return None
