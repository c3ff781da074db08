"""Commands made only of known words. Every word must fit, so that ordinary talk never moves anything."""

import re
from collections.abc import Container
from difflib import get_close_matches
from functools import cache

from msgspec.structs import replace

from engine.moves import Bid, Claim
from service.chat.commands import Command, Numbers, Unclear
from service.chat.parser import words
from service.chat.parser.numerals import NO_BID, read_numbers
from service.chat.parser.tokens import Tokens
from service.chat.parser.vocabulary import Word, vocabulary, word_for
from service.table import commands

UNKNOWN = Unclear("unknown")
SEVERAL = Unclear("several")

_LONGEST_PHRASE = max(len(phrase.split()) for phrase in (*words.COMMANDS, *words.I_HAVE))
_LONGEST_RUN = 16


def read_phrase(tokens: Tokens, slash: bool, languages: words.Languages = None) -> Command:
    """A slash shows that a command was meant, so what does not fit gets its usage and not `unknown`."""
    if not tokens or (tokens[0] in words.OPT_OUT_KEYWORDS and not read_exactly(tokens)):
        return UNKNOWN
    if command := read_exactly(tokens) or _run_of_moves(tokens):
        return command
    word, rest = leading_word(tokens)
    if word is None:
        if slash:
            return _unknown_command(tokens[0], languages)
        is_short = len(tokens) == 1 or read_numbers(tokens[1:])
        return near_miss(tokens[0], languages) if is_short else UNKNOWN
    if slash and word.manner == "looks" and word.alone:
        return word.alone
    meant = slash or not rest or (word.name == "plan" and (leading_word(rest)[0] or read_numbers(rest)))
    return Unclear("usage", word.name) if meant else UNKNOWN


def _unknown_command(word: str, languages: words.Languages) -> Unclear:
    """It may be a slip for another command, but never for a move: a yes to that could cost a life."""
    slip = near_miss(word, languages)
    as_typed = (read_exactly([slip.hint]), read_exactly([slip.hint, "5", "4"]))  # `/say` needs its numbers.
    return UNKNOWN if any(map(is_move, as_typed)) else slip


def is_move(command: Command | None) -> bool:
    if isinstance(command, Numbers):
        return isinstance(command.claim, Claim) or isinstance(command.bid, Bid)
    return isinstance(command, commands.MoveCommand)


def read_exactly(tokens: Tokens) -> Command | None:
    word, rest = leading_word(tokens)
    if word and word.alone and not rest:
        return word.alone
    if word and word.phrase and rest:
        return word.phrase(rest)
    opening, rest = _split(tokens, words.I_HAVE)
    numbers = read_numbers(rest)
    # What someone says of their own cup is no bid on the whole table.
    return replace(numbers, bid=NO_BID) if numbers and opening else numbers


def _split(tokens: Tokens, phrases: Container[str]) -> tuple[str, Tokens]:
    """The longest of the phrases that the words start with, and the words after it."""
    for length in range(min(len(tokens), _LONGEST_PHRASE), 0, -1):
        if (phrase := " ".join(tokens[:length])) in phrases:
            return phrase, tokens[length:]
    return "", tokens


def leading_word(tokens: Tokens) -> tuple[Word | None, Tokens]:
    """The command word that the tokens start with, and the tokens after it."""
    phrase, rest = _split(tokens, words.COMMANDS)
    return word_for(phrase), rest


def _run_of_moves(tokens: Tokens) -> Command | None:
    """`liar liar` is one move and `roll then 54` is several."""
    if len(tokens) > _LONGEST_RUN:
        return None
    moves: list[Command] = []
    hedged = False
    while tokens:
        if moves and tokens[0] in words.BETWEEN_MOVES:
            tokens, hedged = tokens[1:], True
            continue
        for length in range(len(tokens), 0, -1):
            if (move := read_exactly(tokens[:length])) and is_move(move):
                break
        else:
            return None
        moves.append(move)
        tokens = tokens[length:]
    if len(moves) < 2:
        return None
    is_bid = isinstance(moves[0], Numbers) and isinstance(moves[0].bid, Bid)  # 5 5 5 5 is a cup
    return SEVERAL if hedged or is_bid or len(set(moves)) > 1 else moves[0]


def near_miss(word: str, languages: words.Languages = None) -> Unclear:
    """The command that a folded word was probably meant to be."""
    if word in words.MISTAKEN_FOR:
        return Unclear("typo", words.MISTAKEN_FOR[word])
    if not 3 <= len(word) <= 24 or word in words.SMALL_TALK or word in words.POLITE:
        return UNKNOWN
    word = re.sub(r"(.)\1\1+", r"\1", word)
    known = words.known_in(languages or words.ALL_LANGUAGES)
    alike = [target for target in _typo_targets() if target[0] == word[0] and target in known]
    shuffled = [target for target in alike if sorted(target) == sorted(word)]
    # One wrong letter in an everyday word is more likely another word, as `shape` is for `shake`.
    alike = [target for target in alike if target not in words.EVERYDAY or len(target) != len(word)]
    nearest = sorted(shuffled) or get_close_matches(word, alike, n=1, cutoff=0.75 if len(word) < 7 else 0.8)
    return Unclear("typo", _typo_targets()[nearest[0]]) if nearest else UNKNOWN


@cache
def _typo_targets() -> dict[str, str]:
    """Each single word that people type for a game or a command, with its English name."""
    typed = {name for name, word in vocabulary().items() if word.manner != "button"} | {*words.GAMES.values()}
    spellings = words.GAMES | words.COMMANDS
    return {spelling: name for spelling, name in spellings.items() if " " not in spelling and name in typed}
