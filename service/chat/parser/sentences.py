"""Everyday sentences that are no moves: questions, yes and no, and opting out."""

from collections.abc import Iterator
from itertools import groupby

from service.chat.commands import Answer, Command, OptOut, Show, Unclear
from service.chat.parser import words
from service.chat.parser.grammar import BREAK, is_only, matches, occurs
from service.chat.parser.phrases import leading_word, read_exactly
from service.chat.parser.tokens import Tokens, without_breaks

_LONGEST_PADDING = 4


_QUESTIONS: dict[str, str | Unclear] = {
    "ask_rules": "rules",
    "ask_status": "status",
    "ask_dice": "dice",
    "ask_odds": "odds",
    "ask_help": "help",
    "ask_settings": "settings",
    "ask_choices": Unclear("lost"),
    "wants_to_begin": "begin",
    "wants_to_leave": Unclear("unsure", "leave"),
}
"""By the grammar's rule: the command word that such a sentence stands for, or what is unclear about it."""


def read_request(tokens: Tokens) -> Command | None:
    """A question, or a wish that is no move."""
    for core in _cores(tokens):
        terms = [words.TERMS[word] for word in core if word in words.TERMS]
        if terms and matches("ask_term", ["theterm" if word in words.TERMS else word for word in core]):
            return Show("rules", term=terms[0])
        if wish := _harmless(without_breaks(core)):
            return wish
        for rule, meaning in _QUESTIONS.items():
            if matches(rule, core):
                return read_exactly([meaning]) if isinstance(meaning, str) else meaning
        # Any two things can be compared, so only dice make it our question.
        if matches("ask_ranking", core) and (_names_dice(core) or len(core) <= 4):
            return read_exactly(["ranking"])
    return None


def _harmless(tokens: Tokens) -> Command | None:
    """The command, if it is one that may have filler around it, as in `ok, rules please`."""
    word, _ = leading_word(tokens)
    if word is None or word.manner not in ("harmless", "looks"):
        return None
    # `plan` only looks, but `plan auto` is another command.
    return command if type(command := read_exactly(tokens)) is type(word.alone) else None


def read_answer(tokens: Tokens) -> Answer | None:
    said = without_breaks(tokens)
    for end in range(1, min(len(said), _LONGEST_PADDING) + 1):
        for rule in ("yes", "no"):
            if matches(rule, said[:end]) and _is_padding(said[end:], rule):
                return Answer(rule == "yes")
    return None


def _is_padding(rest: Tokens, answer: str) -> bool:
    """Whether the words after a yes or no only thank, repeat it or name us."""
    return matches("thanks", rest) or all(
        word in words.POLITE or matches(answer, [word]) or matches("pet_name", [word]) for word in rest
    )


def read_opt_out(tokens: Tokens, is_question: bool) -> Command | None:
    """A lone `stop` must be the whole message. Asking for no more texts may be any sentence of it."""
    if occurs("wrong_number", tokens) and not _corrects_a_move(tokens):
        return OptOut(is_wrong_number=True)
    if not any(occurs(rule, tokens) for rule in ("stop_texts", "stop", "maybe_stop")):
        return None
    clauses = [list(clause) for is_break, clause in groupby(tokens, BREAK.__eq__) if not is_break]
    if any(matches("stop_texts", core) for clause in (tokens, *clauses) for core in _cores(clause)):
        return OptOut()
    for core in _cores(tokens):
        if matches("stop", core):
            is_polite = all(word in words.POLITE for word in without_breaks(tokens) if word not in core)
            is_thankful = matches("thanks", tokens[len(core) :])
            return OptOut() if (is_polite or is_thankful) and not is_question else Unclear("stop")
        if matches("maybe_stop", core):
            return Unclear("stop")
    return None


def _corrects_a_move(tokens: Tokens) -> bool:
    """As in `oops, wrong number` and `wrong number, 54`."""
    return occurs("slip", tokens) or any(token.isdecimal() and len(token) <= 2 for token in tokens)


def _names_dice(tokens: Tokens) -> bool:
    tables = (words.NUMBERS, words.FACES, words.NAMED_RANKS, words.PAIR)
    return any(token[0].isdecimal() or any(token in table for table in tables) for token in tokens)


def _cores(tokens: Tokens) -> Iterator[Tokens]:
    """What is left without filler before it and asides after it, in each way that can be done."""
    reach = range(min(len(tokens), _LONGEST_PADDING + 1))
    starts = [n for n in reach if tokens[n] != BREAK and is_only("filler", tokens[:n])]
    ends = [len(tokens) - n for n in reach if is_only("aside", tokens[len(tokens) - n :])]
    return (tokens[start:end] for start in starts for end in ends if start < end)
