"""Players' names and words, kept apart from the stored messages that show them.

An outbox or a feed holds a reference, `HANDLE:MONTH/FIELD`, and the words are in that hash of their player's.
So deleting a player's hashes erases them from every message at once. A month's hash expires by itself.
"""

import re
from collections.abc import Iterable, Mapping
from functools import lru_cache
from hashlib import sha256
from itertools import chain
from typing import NamedTuple

import redis

from service.store import keys
from service.table.marks import END, ERASED, MARK, OWNER, START, handle_of, marked

_MONTH = 30 * 24 * 3600
KEPT = 2 * _MONTH
"""From the end of a hash's month. That outlasts every outbox, and the lines that a page still shows."""
_REFERENCE = re.compile(f"{START}{OWNER}(\\w+:\\d+/\\w+){END}".encode())

Words = Mapping[bytes, bytes | None]
"""By reference, as they stand in a JSON string. None for words that have been erased."""


class Resolved(NamedTuple):
    json: bytes
    has_erased: bool


class Referring:
    """Takes the marked words out of the JSON of messages that are stored in one step."""

    def __init__(self, now: float) -> None:
        self._month = int(now // _MONTH)
        self._kept = str(int((self._month + 1) * _MONTH + KEPT - now))
        self._taken: dict[str, dict[str, str]] = {}

    def __call__(self, json: str) -> str:
        return MARK.sub(self._reference, json)

    def _reference(self, mark: re.Match[str]) -> str:
        words, uid = mark.groups()
        key, field, reference = _place(uid, words, self._month)
        self._taken.setdefault(key, {})[field] = words
        return reference

    def saving(self) -> list[tuple[str, ...]]:
        """The Redis commands that store what has been taken out."""
        commands: list[tuple[str, ...]] = []
        for key, taken in self._taken.items():
            commands += [("HSET", key, *chain(*taken.items())), ("EXPIRE", key, self._kept)]
        return commands


@lru_cache(maxsize=4096)
def _place(uid: str, words: str, month: int) -> tuple[str, str, str]:
    """The key and the field that hold the words, and the reference to them.

    The field is salted with the `uid`, so that nobody can guess the words from it once that is erased.
    """
    name, field = f"{handle_of(uid)}:{month}", sha256(f"{uid} {words}".encode()).hexdigest()[:12]
    return keys.WORDS + name, field, f"{START}{OWNER}{name}/{field}{END}"


def resolved(json: bytes, words: Words, keeps_marks: bool = False) -> Resolved:
    """The JSON with the words back in place of its references."""
    erased = []

    def in_place_of(reference: re.Match[bytes]) -> bytes:
        if not (found := words.get(reference[1])):
            erased.append(reference)
            return ERASED.encode()
        return marked(found.decode(), "0").encode() if keeps_marks else found

    return Resolved(_REFERENCE.sub(in_place_of, json), bool(erased))


def look_up(client: redis.Redis, stored: Iterable[bytes]) -> Words:
    """The words that these stored messages refer to. take.lua does the same for a message that is due."""
    references = list({reference for json in stored for reference in _REFERENCE.findall(json)})
    with client.pipeline(transaction=False) as pipe:
        for reference in references:
            name, _, field = reference.decode().partition("/")
            pipe.hget(keys.WORDS + name, field)
        return dict(zip(references, pipe.execute(), strict=True))


def owners(words: Words) -> set[str]:
    """The handles of the players whose words these are."""
    return {reference.decode().partition(":")[0] for reference in words}


def hashes_of(handle: str, now: float) -> list[str]:
    """Every key that may hold that player's words."""
    month = int(now // _MONTH)
    return [f"{keys.WORDS}{handle}:{each}" for each in range(month - KEPT // _MONTH - 1, month + 2)]
