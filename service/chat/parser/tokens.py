"""Taking a line apart: into its first word and the rest, or into folded words and numbers."""

import re
import unicodedata

from service.chat.parser import words
from service.chat.parser.grammar import BREAK
from service.chat.parser.spelling import fold

Tokens = list[str]

SEPARATOR = re.compile(r"^(?:[:,=]|\s+[:=](?=\s))")
_HEAD = re.compile(r"(\W*)([^\W\d_]+(?:['’-][^\W\d_]+)*)(?![\w'’]|-[^\W\d])")
_EMOTICON = re.compile(r"(?<!\w)(?::-?[dpo3]|;-?[dp]|<3+|xd|8-?\))(?!\w)")
_TIMES_SIGN = re.compile(r"(?<=\d)\s*[×✕✖*]\s*(?=\w)")
_NEGATIVE_DIE = re.compile(r"(?<=\d)\s*,\s*-\d\b")
# Signs that make a number something else ($54, 54%, -3, ½, 5:4) stay, as words that nothing accepts.
_TOKEN = re.compile(
    rf"(\d+(?:(?:{'|'.join(words.FACE_ENDINGS)})\b)?|[^\W\d_]+"
    r"|[$€£%°⁄]|^-(?=\d)|(?<=[a-z] )-(?=\d)|(?<=\d):(?=\d))"
)


def split_head(line: str) -> tuple[bool, str, str]:
    """Whether there is a slash, the first word folded, and the rest as typed."""
    found = _HEAD.match(line)
    if found is None:
        return line.lstrip().startswith("/"), "", line
    return found[1].rstrip().endswith(("/", "／")), fold(found[2]), line[found.end() :]


def value_of(rest: str) -> str:
    """The text after a command word, without the punctuation of the sentence around it."""
    value = " ".join(SEPARATOR.sub("", rest).split())
    if not value.strip(".!?"):
        return ""
    return value if " " in value else value.rstrip(".!")


def all_words(text: str) -> Tokens:
    """Without punctuation or emoji."""
    return _TOKEN.findall(_prepared(text))


def tokenize(text: str) -> Tokens:
    """Without a closing `please` either."""
    tokens = all_words(text)
    while len(tokens) > 1 and tokens[-1] in words.POLITE:
        tokens.pop()
    return tokens


def with_breaks(text: str) -> Tokens:
    """With a `BREAK` wherever punctuation or an emoji parts two words."""
    _, *pieces = _TOKEN.split(_prepared(text))
    tokens: Tokens = []
    for token, gap in zip(pieces[::2], pieces[1::2], strict=True):
        tokens += [token, BREAK] if gap != "-" and any(map(_is_break, gap)) else [token]
    return tokens[:-1] if tokens[-1:] == [BREAK] else tokens


def without_breaks(tokens: Tokens) -> Tokens:
    return [token for token in tokens if token != BREAK]


def _prepared(text: str) -> str:
    # A negative die becomes a zero, for which the engine can say what is wrong.
    return _NEGATIVE_DIE.sub(" 0", _TIMES_SIGN.sub("x", _EMOTICON.sub(" ; ", fold(text))))


def _is_break(char: str) -> bool:
    return char in "\n~" or unicodedata.category(char) in ("Po", "Pd", "Ps", "So")
