"""Finding a table's code, such as K7QM, at either end of a line."""

import re

from service.chat.parser.spelling import fold

_CODE = re.compile(r"[A-Z][2-9][A-Z2-9]{2,4}")
_MISTYPED_CODE = re.compile(r"(?=.*[A-Z])(?=.*[0-9])[A-Z0-9]{4,6}")
_FIRST_WORD = re.compile(r"\W*(\w+)(?![\w'’])[:,.!?)\]\"”-]*\s*")
_LAST_WORD = re.compile(r"\s[#(]?(\w+)\W*$")


def as_code(word: str, or_mistyped: bool = False) -> str | None:
    code = fold(word).upper()
    return code if (_MISTYPED_CODE if or_mistyped else _CODE).fullmatch(code) else None


def leading_code(text: str, or_mistyped: bool = False) -> tuple[str | None, str]:
    """The code, if there is one, and the text without it."""
    found = _FIRST_WORD.match(text)
    code = found and as_code(found[1], or_mistyped)
    return (code, text[found.end() :]) if found and code else (None, text)


def trailing_code(text: str) -> tuple[str | None, str]:
    found = _LAST_WORD.search(text)
    code = found and as_code(found[1])
    return (code, text[: found.start()]) if found and code else (None, text)
