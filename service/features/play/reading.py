"""Reading what follows the words of the referee's commands."""

import re
from typing import Any, cast

from msgspec.structs import replace

from engine.cups import COLOURS
from engine.moves import Bid, Blind, Claim
from service.chat.commands import Command, Numbers, Parsed, SetOptions, Show, Unclear
from service.chat.parser import words
from service.chat.parser.codes import as_code, leading_code, trailing_code
from service.chat.parser.names import is_name, name_in
from service.chat.parser.numerals import NO_BID, NO_CLAIM, read_face, read_number, read_numbers
from service.chat.parser.options import is_option
from service.chat.parser.phrases import UNKNOWN, leading_word
from service.chat.parser.spelling import fold
from service.chat.parser.tokens import Tokens, split_head, value_of
from service.chat.parser.vocabulary import Typed, word_for
from service.table import commands

_SHAKE_WORD = re.compile(r"\w{1,32}")


def read_say(rest: Tokens) -> Command | None:
    if words.COMMANDS.get(" ".join(rest)) == "blind":
        return commands.Play(Blind())
    numbers = read_numbers(rest)
    # `say 5 4` is a claim, but `say three fives` can only be a bid.
    return replace(numbers, bid=NO_BID) if numbers and isinstance(numbers.claim, Claim) else numbers


def read_bid(rest: Tokens) -> Command | None:
    numbers = read_numbers(rest)
    return replace(numbers, claim=NO_CLAIM) if numbers else None


def read_quantity(rest: Tokens) -> Command | None:
    quantity = read_number(rest)
    return None if quantity is None else commands.HoldQuantity(quantity)


def read_bid_face(rest: Tokens) -> Command | None:
    face = read_face(rest[0]) if len(rest) == 1 else None
    return None if face is None else commands.BidFace(face)


def read_plan(rest: Tokens) -> Command | None:
    if " ".join(rest) in words.AUTO:
        return commands.PlanAuto()
    if " ".join(rest) in words.OFF:
        return commands.PlanOff()
    word, rest = leading_word(rest)
    numbers = read_numbers(rest[:-2] if " ".join(rest[-2:]) in words.OR_HIGHER else rest)
    if word is None or word.name != "liar" or numbers is None:
        return None
    usage = Unclear("usage", "plan")
    return Numbers(
        numbers.claim if isinstance(numbers.claim, Claim) else usage,
        # The hint for a split bid would have the player place it, not plan against it.
        numbers.bid if isinstance(numbers.bid, Bid) else usage,
        as_plan=True,
    )


def read_add_bot(rest: Tokens) -> Command | None:
    level = " ".join(rest)
    if level in words.HARD:
        return commands.AddBot("hard")
    return commands.AddBot("easy") if level in words.EASY else None


def read_begin(rest: Tokens) -> Command | None:
    count = [word for word in rest if word not in words.CUPS]
    if " ".join(rest) in words.EACH or " ".join(count) in words.EACH:
        return commands.Begin("each")
    number = read_number(count) if count != rest else None
    return commands.Begin(number) if number and number <= len(COLOURS) else None


def read_vote(rest: Tokens) -> Command | None:
    choice, about = words.VOTES.get(rest[0]), read_number(rest[1:])
    if choice is None or (rest[1:] and about is None):
        return None
    return commands.CastVote(cast(Any, choice), about)


def read_join(typed: Typed) -> Parsed:
    value, slash, has_code = typed.value, typed.slash, typed.has_code
    code, name = leading_code(value, or_mistyped=not has_code)
    if not code:
        code, name = trailing_code(value)
        if not (slash or has_code or is_name(name_in(name))):
            return Parsed(UNKNOWN)
    if slash:
        return Parsed(commands.Join(value_of(name)), code)
    name = name_in(value_of(name))
    return Parsed(commands.Join(name if name.istitle() or is_name(name) else ""), code)


def read_invitation(payload: str) -> Parsed | None:
    code = as_code(payload.lower().removeprefix("join_"))
    return Parsed(commands.Join(), code) if code else None


def read_kick(typed: Typed) -> Command:
    return commands.Kick(typed.value) if typed.slash or is_name(typed.value) else UNKNOWN


def refuse_negative_cups(typed: Typed) -> Command | None:
    """As a phrase, `begin -2 cups` would lose its sign."""
    return Unclear("usage", "begin") if re.search(r"-\s*\d", typed.rest) else None


def read_shake(typed: Typed) -> Command | None:
    """`shake` alone is a roll, and with a word after it mixes that into the dice."""
    value = typed.value
    if not value or typed.word not in words.SHAKE:
        return None
    if _SHAKE_WORD.fullmatch(value) and (typed.slash or fold(value) not in words.SMALL_TALK | words.POLITE):
        return commands.Shake(value)
    return Unclear("usage", "shake") if typed.slash else None


def read_set(typed: Typed) -> Command | None:
    value = typed.value
    if not value:
        return Show("options")
    _, first, rest = split_head(value)
    if not is_option(value) and (word := word_for(first)) and word.manner == "setting" and word.text:
        return word.text(Typed(first, rest, typed.slash))
    is_meant = typed.slash or is_option(value) or "=" in value or is_name(value)
    return SetOptions(tuple(value.split())) if is_meant else UNKNOWN
