"""Fitting any text to the fonts that we ship, and to the room that it has."""

import unicodedata
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from anyascii import anyascii
from PIL import ImageFont, features

from service.table.marks import ERASED, unmarked
from service.table.names import clean_name

SANS, SERIF = "Roboto-Bold", "NotoSerif-Bold"
_FALLBACK = "DejaVuSans-Bold"
"""Adds Arabic, Armenian, Georgian, Hebrew and many symbols."""
_FOLDER = Path(__file__).parent / "fonts"
_IN_NO_FONT = "\U0010ffff"
_LONGEST = 200
SMALLEST = 0.62
"""Text shrinks to this share of its size before it is cut."""
CAN_SHAPE = bool(features.check("raqm"))
"""Pillow joins letters and writes from right to left only where the system has FriBiDi."""


class Line(NamedTuple):
    text: str
    font: ImageFont.FreeTypeFont

    @property
    def width(self) -> float:
        return self.font.getlength(self.text)


def fitted(text: str, face: str, size: int, room: float, smallest: float = SMALLEST) -> Line:
    """The text as it can be drawn in `room` pixels: smaller if that is enough, and else cut short."""
    text, face = legible(text, face)
    line = Line(text, _font(face, size))
    if (width := line.width) > room:
        line = Line(text, _font(face, int(size * max(smallest, room / width - 0.01))))
    length = len(text)
    while length > 1 and (width := line.width) > room:
        length = max(1, min(length - 1, int(length * room / width) + 1))
        line = Line(clean_name(text, length) + "…", line.font)
    return line


def wrapped(text: str, face: str, size: int, room: float) -> list[str]:
    lines: list[str] = []
    for word in text.split():
        if lines and _font(face, size).getlength(f"{lines[-1]} {word}") <= room:
            lines[-1] += f" {word}"
        else:
            lines.append(word)
    return lines


def initial(name: str) -> str:
    text, _ = legible(name, SERIF)
    return next((char for char in text if char.isalnum()), text[0]).upper()[0]


def legible(text: str, face: str) -> tuple[str, str]:
    """The text with nothing in it that would show as a box, and the font that has all of it.

    Emoji that no font has are left out, and a script that none has is spelt in Latin letters.
    """
    whole = clean_name(unmarked(text), _LONGEST)
    # NFKC turns the decorative alphabets that people use in names into plain letters.
    bare = clean_name("".join(filter(_is_wording, unicodedata.normalize("NFKC", whole))), _LONGEST)
    for spelling in filter(None, (whole, bare)):
        for candidate in (face, _FALLBACK):
            if all(_has(candidate, char) and (CAN_SHAPE or not _needs_shaping(char)) for char in spelling):
                return spelling, candidate
    latin = "".join(char if char.isalpha() and _has(face, char) else anyascii(char) for char in bare)
    # An emoji is spelt as in :fox_face:.
    latin = latin.strip() or anyascii(whole).replace(":", " ").replace("_", " ")
    latin = clean_name(latin, _LONGEST) or ERASED
    return latin[0].upper() + latin[1:], face


def _is_wording(char: str) -> bool:
    """False for emoji, and for the marks that only modify them."""
    return char.isascii() or unicodedata.category(char) not in ("So", "Sk", "Me", "Cf", "Cn")


def _needs_shaping(char: str) -> bool:
    return unicodedata.bidirectional(char) in ("R", "AL")


@lru_cache(maxsize=4096)
def _has(face: str, char: str) -> bool:
    """Whether the font draws the character differently from one that it cannot have."""
    return _shape(face, char) != _shape(face, _IN_NO_FONT)


def _shape(face: str, char: str) -> bytes:
    return bytes(_font(face, 24, ImageFont.Layout.BASIC).getmask(char))


@lru_cache(maxsize=32)
def _font(face: str, size: int, layout: ImageFont.Layout | None = None) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(_FOLDER / f"{face}.ttf", size, layout_engine=layout)
