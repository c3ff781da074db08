"""Comparing typed words whatever their case and diacritics."""

import re
import unicodedata

_UNMARKED = str.maketrans({"æ": "ae", "ø": "o", "ł": "l", "đ": "d", "ı": "i", "−": "-", "–": "-"})
_SPELLED_OUT = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "ø": "oe", "å": "aa"})
_APOSTROPHES = re.compile("['’‘`´ʼ]")


def fold(text: str) -> str:
    """Lower case, with plain letters and digits, and no apostrophes or invisible characters."""
    text = _APOSTROPHES.sub("", text)
    if text.isascii():
        return text.lower()
    text = unicodedata.normalize("NFKD", text).casefold().translate(_UNMARKED)
    return "".join(char for char in text if unicodedata.category(char) not in ("Mn", "Me", "Cf"))


def spellings(word: str) -> set[str]:
    """The folded forms in which a word may be typed: `lugner` and `luegner` for Lügner."""
    if word.isascii():
        return {fold(word)}
    word = word.lower()
    return {fold(word), fold(word.translate(_SPELLED_OUT)), fold(word.replace("æ", "a"))}
