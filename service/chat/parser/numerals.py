"""Reading a claim or a bid from folded words."""

import re
from collections.abc import Sequence

from engine.moves import Bid, Claim
from service.chat.commands import Numbers, Unclear
from service.chat.parser import words

NO_CLAIM = Unclear("usage", "say")
NO_BID = Unclear("usage", "bid")

_MOST_WORDS = 5

# No leading zero, so that a time such as 10:05 is no bid.
_DIGITS = re.compile(r"0|[1-9]\d{0,2}")
_DIGIT_FACE = re.compile(rf"(\d)(?:{'|'.join(words.FACE_ENDINGS)})")


def read_numbers(tokens: Sequence[str]) -> Numbers | None:
    """None unless all the words together are one claim or bid, or the start of one."""
    if not 0 < len(tokens) <= _MOST_WORDS:
        return None
    tokens = _without_articles(tokens)
    if rank := words.NAMED_RANKS.get(" ".join(tokens)) or _pair(tokens):
        return Numbers(Claim(rank), NO_BID)
    if (number := read_number(tokens)) is not None:
        return _one_number(number)
    return _two_numbers(tokens[:-1], tokens[-1])


def _without_articles(tokens: Sequence[str]) -> Sequence[str]:
    """As in `a 5 and a 4` and `a 54`. Elsewhere an article may be the number one."""
    if len(tokens) >= 4 and tokens[-3] in words.AND and tokens[-2] in words.ARTICLES:
        tokens = [*tokens[:-2], tokens[-1]]
    is_roll = tokens[-2] in words.AND if len(tokens) == 4 else (read_number(tokens[1:]) or 0) > 20
    return tokens[1:] if tokens[0] in words.ARTICLES and is_roll else tokens


def read_number(tokens: Sequence[str]) -> int | None:
    if len(tokens) == 1 and _DIGITS.fullmatch(tokens[0]):
        return int(tokens[0])
    number = words.NUMBERS.get("".join(tokens))
    # Only compounds may come in pieces: "vier zehn" is not fourteen.
    return number if number and (len(tokens) == 1 or number > 20) else None


def read_face(token: str) -> int | None:
    return named_face(token) or read_number([token])


def named_face(token: str) -> int | None:
    """As in `fives` and `5s`, which cannot be a quantity."""
    found = _DIGIT_FACE.fullmatch(token)
    return int(found[1]) if found else words.FACES.get(token)


def _pair(tokens: Sequence[str]) -> int | None:
    """The rank of `pair of threes`, `3er Pasch` or `Dreierpasch`."""
    if len(tokens) > 2 and tokens[0] in words.ARTICLES and tokens[1] not in words.PAIR:
        tokens = tokens[1:]
    if " ".join(tokens[:-1]) in words.PAIR:
        face = read_face(tokens[-1])
    elif ending := next(filter("".join(tokens).endswith, words.PAIR_ENDINGS), None):
        face = read_face("".join(tokens).removesuffix(ending))
    else:
        return None
    return face * 11 if face and face < 10 else None


def _claim(*digits: int) -> Claim | Unclear:
    return Claim(max(digits) * 10 + min(digits)) if max(digits) < 10 else NO_CLAIM


def _one_number(number: int) -> Numbers:
    if number < 10:
        return Numbers(NO_CLAIM, NO_BID)
    tens, last = divmod(number, 10)
    return Numbers(_claim(tens, last), Unclear("split_bid", f"{tens} {last}"))


def _two_numbers(first: Sequence[str], last: str) -> Numbers | None:
    if last in words.FACES_AFTER_ONE and read_number(first) == 1:
        return Numbers(NO_CLAIM, Bid(1, words.FACES_AFTER_ONE[last]))
    link = first[-1] if first and (first[-1] in words.TIMES or first[-1] in words.AND) else None
    quantity, face = read_number(first[:-1] if link else first), read_face(last)
    if link in words.AND and len(first) == 2:
        quantity = read_face(first[0])  # It is the other die.
    if quantity is None or face is None or min(quantity, face) > 9:
        return None
    if link in words.AND:
        return Numbers(_claim(quantity, face), NO_BID)
    if link or named_face(last):
        is_pair = quantity == 2 and not link
        return Numbers(_claim(face, face) if is_pair else NO_CLAIM, Bid(quantity, face))
    if "to" in (first[0], last) and (first[0].isdecimal() or last.isdecimal()):
        return None  # Beside a digit, "to" is more likely English than the Danish two.
    return Numbers(_claim(quantity, face), Bid(quantity, face))
