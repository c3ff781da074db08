"""The commands that link a person's devices."""

import re

from service.chat.commands import Command, Devices, Link, Unclear
from service.chat.parser import words
from service.chat.parser.spelling import fold

_LINK_CODE = re.compile(r"(?=.*[A-Z])(?=.*[0-9])[A-Z0-9]{6,12}")


def read_devices(name: str, value: str, slash: bool) -> Command | None:
    """None if it may be ordinary talk."""
    typed = fold(value).strip(".!?")
    if name == "link":
        return _link(typed, slash)
    which = words.DEVICES.get(typed, typed)
    if name == "devices":
        return Devices("list") if slash or not which else None
    return Devices("unlink" if name == "unlink" else "notify", which) if slash or " " not in which else None


def _link(typed: str, slash: bool) -> Command | None:
    code = re.sub(r"[\s-]", "", typed).upper()
    word, _, rest = typed.partition(" ")
    answer, named = words.VOTES.get(word), rest.upper()
    if answer in ("yes", "no") and (not named or _LINK_CODE.fullmatch(named)):
        return Link(named, answer == "yes")
    if not code or _LINK_CODE.fullmatch(code) or (slash and code.isalnum()):
        return Link(code)
    return Unclear("usage", "link") if slash else None
