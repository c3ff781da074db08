"""Telling a person's name from the talk around it."""

import re
from itertools import chain

from service.chat.parser import words
from service.chat.parser.grammar import is_only, matches
from service.chat.parser.spelling import fold
from service.chat.parser.tokens import Tokens, all_words

_PLAIN_NAME = re.compile(r"[^\W\d_]+(?:['’-][^\W\d_]+)*(?: [^\W\d_]+(?:['’-][^\W\d_]+)*)?[.!]?")


def name_in(text: str) -> str:
    """`Dave` for `hi, I'm Dave, thanks`, and nothing for `please`."""
    typed = text.split()
    folded = [[] if word == "X" else all_words(word) for word in typed]  # X is an initial, and x a kiss.
    start, end = 0, len(typed)
    for length in (2, 1, 1):  # As in `thank you`, and then up to two single words.
        last = folded[end - length : end]
        if end >= length and all(last) and _is_courtesy([*chain(*last)]):
            end -= length
    while start < end and _is_courtesy(folded[start]):
        start += 1
    for length in (3, 2, 1):
        if start + length < end and matches("before_name", [*chain(*folded[start : start + length])]):
            start += length
            break
    name = " ".join(typed[start:end])
    return name if name == text else name.strip(" ,.!")


def is_name(text: str) -> bool:
    """Whether text that follows a command word without a slash reads as a name and not as talk."""
    parts = [fold(part).strip(".,!") for part in text.split()]
    return len(parts) <= 3 and "?" not in text and words.SMALL_TALK.isdisjoint(parts)


def read_bare_name(text: str) -> str:
    """In answer to our asking for one, where any text may come: a plain word or two."""
    name = name_in(text.strip())
    if not (_PLAIN_NAME.fullmatch(name) and is_name(name)) or "..." in text:
        return ""
    tokens = all_words(name)
    is_talk = any(matches("aside", [token]) or token in words.NEGATION for token in tokens)
    return "" if is_talk or is_only("aside", tokens) else name.rstrip(".!")


def _is_courtesy(tokens: Tokens) -> bool:
    return " ".join(tokens) in words.POLITE or matches("courtesy", tokens) or matches("thanks", tokens)
