"""A player's name and words in a message are marked as theirs, so that they can be erased without a search.

A mark is part of the string, so it survives f-strings, translation and a button's label. It is written with
Unicode's annotation characters, which the intake removes from all input. `store/words.py` stores a reference
in its place.
"""

import re
from functools import lru_cache
from hashlib import sha256

START, OWNER, END = SIGNS = "\ufff9\ufffa\ufffb"
MARK = re.compile(f"{START}([^{SIGNS}]*){OWNER}([^{SIGNS}/]*){END}")
"""Its groups are the words, and the `uid` of the player whose they are."""
ERASED = "?"
"""What is shown in place of a forgotten player's name or words."""


def marked(words: str, uid: str) -> str:
    """The words, marked as that player's. With no `uid`, as for a computer player, they stay as they are."""
    return f"{START}{words}{OWNER}{uid}{END}" if uid and words else words


def unmarked(text: str) -> str:
    """The text as its reader sees it."""
    return MARK.sub(lambda mark: mark[1], text) if START in text else text


@lru_cache(maxsize=4096)
def handle_of(uid: str) -> str:
    """What stands for a player in others' messages and records. The `uid` cannot be worked out from it."""
    return sha256(uid.encode()).hexdigest()[:16]
