"""A move within a sentence: filler, then the move, then asides or a signature.

A move is sure if the words around it are accounted for. Otherwise it is a guess, to be asked about.
"""

import re
from collections.abc import Iterator
from itertools import takewhile
from typing import NamedTuple

from msgspec.structs import replace

from service.chat.commands import Command, Numbers
from service.chat.parser import words
from service.chat.parser.grammar import BREAK, is_only, matches
from service.chat.parser.numerals import NO_BID, NO_CLAIM, named_face, read_numbers
from service.chat.parser.phrases import is_move, read_exactly
from service.chat.parser.tokens import Tokens, without_breaks

_LONGEST_MOVE = 10
_LONGEST_LEAD = 7
_LONGEST_SIGNATURE = 2
_LONGEST_REMARK = 8
_PLAIN_ROLL = re.compile(r"[3-6][1-6]")

_RULES = (
    ("call", "liar", True),
    ("blind", "blind", True),
    ("roll", "roll", True),
    ("calza", "calza", True),
    ("maybe_call", "liar", False),
    ("maybe_roll", "roll", False),
    ("maybe_calza", "calza", False),
)
"""Each with the command word that it stands for, and whether it can mean nothing else."""


class LooseMove(NamedTuple):
    command: Command
    plain: str
    """The same move as a button would hold it."""
    said: Tokens
    """The words that name it."""
    is_sure: bool = True


def read_loose_move(tokens: Tokens) -> LooseMove | None:
    guess = None
    for start in range(min(len(tokens), _LONGEST_LEAD + 1)):
        lead = tokens[:start]
        is_plain_lead = is_only("filler", lead) and not _ends_in_negation(lead)
        if tokens[start] == BREAK or not (is_plain_lead or _is_hedge(lead)):
            continue
        for move, tail in _moves_at(tokens[start:]):
            if move.is_sure and is_plain_lead and (_is_aside(tail) or _is_remark_on(move, tail)):
                return move
            if guess is None and (_is_aside(tail) or _may_follow(move, tail)):
                guess = move._replace(is_sure=False)
    return guess or _closing_move(tokens) or _mentioned_move(tokens)


def _moves_at(tokens: Tokens) -> Iterator[tuple[LooseMove, Tokens]]:
    """Each move that the tokens begin with, the longest first, and what follows it."""
    known = list(takewhile(_is_known, tokens[:_LONGEST_MOVE]))
    for end in range(len(known), 0, -1):
        if tokens[end - 1] != BREAK and (move := _move(tokens[:end])):
            yield move, tokens[end:]


def _is_known(token: str) -> bool:
    return not token.isalpha() or token in words.known_in(words.ALL_LANGUAGES)


def _move(tokens: Tokens) -> LooseMove | None:
    said = without_breaks(tokens)
    if numbers := _numbers(said):
        return numbers
    phrase = " ".join(said)
    if (command := read_exactly(said)) and is_move(command):
        return LooseMove(command, words.COMMANDS.get(phrase, phrase), said, phrase not in words.EVERYDAY)
    for rule, name, is_sure in _RULES:
        if matches(rule, tokens) and (command := read_exactly([name])):
            return LooseMove(command, name, said, is_sure)
    return None


def _numbers(tokens: Tokens) -> LooseMove | None:
    if not (_may_be_die(tokens[-1]) or tokens[-1] in words.FACES_AFTER_ONE):
        return None
    for start in range(len(tokens)):
        before, said = tokens[:start], tokens[start:]
        is_misheard = len(said) == 2 and said[0] in words.SOUNDS_LIKE and named_face(said[1])
        meant = [str(words.SOUNDS_LIKE[said[0]]), said[1]] if is_misheard else said
        numbers = read_numbers(meant)
        if numbers is None or not is_move(numbers):
            continue
        move = LooseMove(numbers, " ".join(meant), said, not is_misheard)
        if not before or matches("before_numbers", before):
            return move
        if matches("before_claim", before):
            return move._replace(command=replace(numbers, bid=NO_BID))
        if matches("before_bid", before):
            return move._replace(command=replace(numbers, claim=NO_CLAIM))
        if matches("maybe_before_numbers", before):
            return move._replace(is_sure=False)
    return None


def _may_be_die(token: str) -> bool:
    is_named = any(token in table for table in (words.NUMBERS, words.FACES, words.RANK_ENDINGS))
    return is_named or token[0].isdecimal() or token.endswith(tuple(words.PAIR_ENDINGS))


def _ends_in_negation(lead: Tokens) -> bool:
    """`no, liar` is a call and `no liar` is none, whatever the word means in another language."""
    return bool(lead) and lead[-1] in words.NEGATION


def _is_hedge(lead: Tokens) -> bool:
    return any(is_only("filler", lead[:n]) and matches("hedge", lead[n:]) for n in range(len(lead)))


def _is_aside(tail: Tokens) -> bool:
    """Whether what follows a move changes nothing: taunts, endearments, and at the end a signature."""
    if is_only("aside", tail):
        return without_breaks(tail)[-1:] != ["no"]
    for start in range(max(1, len(tail) - _LONGEST_SIGNATURE), len(tail)):
        before, name = tail[:start], tail[start:]
        if all(map(_may_be_name, name)) and _leads_to_signature(before):
            return True
    return False


def _leads_to_signature(tokens: Tokens) -> bool:
    if tokens[-1] == BREAK and is_only("aside", tokens):
        return True
    return any(is_only("aside", tokens[:n]) and matches("sign_off", tokens[n:]) for n in range(len(tokens)))


def _may_be_name(token: str) -> bool:
    is_known = token in words.SMALL_TALK or token in words.NEGATION or token in words.COMMANDS
    is_number = token in words.NUMBERS or token in words.FACES or token in words.NAMED_RANKS
    return token.isalpha() and not (is_known or is_number or matches("measure", [token]))


def _is_remark_on(move: LooseMove, tail: Tokens) -> bool:
    """As in `65, eat my dust`: any few words, set apart from a move that could hardly be anything else."""
    if tail[0] != BREAK or len(tail) > _LONGEST_REMARK or not all(map(_is_harmless, without_breaks(tail))):
        return False
    if not isinstance(move.command, Numbers):
        return True
    last = move.said[-1]
    is_written_as_roll = len(move.said) == 1 and _PLAIN_ROLL.fullmatch(last) and last[0] >= last[1]
    return bool(is_written_as_roll or named_face(last))


def _is_harmless(token: str) -> bool:
    """It neither takes a move back nor names another."""
    names_move = _may_be_die(token) or is_move(read_exactly([token])) or _hinted(token)
    return token.isalpha() and not (names_move or token in words.NEGATION)


def _may_follow(move: LooseMove, tail: Tokens) -> bool:
    """Whether unknown words after a move leave it worth asking about."""
    if not words.NEGATION.isdisjoint(tail) and tail[0] != BREAK:
        return False
    if isinstance(move.command, Numbers):
        return move.is_sure and tail[0] not in "-:%" and not matches("measure", tail[:1])
    return move.is_sure and (tail[0] == BREAK or not matches("measure", tail[:1]))


def _closing_move(tokens: Tokens) -> LooseMove | None:
    """As in `nobody gets that twice, liar`."""
    start = max((n + 1 for n, token in enumerate(tokens) if token == BREAK), default=0)
    if not start or len(tokens) - start > _LONGEST_MOVE or tokens[start - 2].isdecimal():
        return None  # After a digit it is more likely a time or a list.
    move = _move(tokens[start:])
    return move._replace(is_sure=False) if move and move.is_sure else None


def _mentioned_move(tokens: Tokens) -> LooseMove | None:
    """As in `Anna is lying` and `mine is 62`: a short sentence that denies nothing, and names one move."""
    said = without_breaks(tokens)
    if not 0 < len(said) <= _LONGEST_REMARK or not words.NEGATION.isdisjoint(said):
        return None
    named = {
        name: word
        for word, following in zip(said, [*said[1:], BREAK], strict=True)
        if (name := _hinted(word)) and not matches("measure", [following])
    }
    if len(named) == 1:
        [(name, word)] = named.items()
        command = read_exactly([name])
        return LooseMove(command, name, [word], is_sure=False) if command else None
    for start in range(max(1, len(said) - 2), len(said)):
        is_whole = said[start - 1].isalpha() and not matches("before_amount", [said[start - 1]])
        if is_whole and not said[-1].isalpha() and (move := _numbers(said[start:])):
            return move._replace(is_sure=False)
    return None


def _hinted(word: str) -> str | None:
    return "liar" if matches("hints_call", [word]) else "roll" if matches("hints_roll", [word]) else None
