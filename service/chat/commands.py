"""What a line of text or a button can mean, beyond the commands that go to the referee as they are."""

from typing import Literal

from msgspec import Struct

from engine.moves import Bid, Claim
from service.table.commands import TableCommand


class Open(Struct, frozen=True):
    game: str | None
    """None for a bare `/new`."""
    options: tuple[str, ...] = ()


class Show(Struct, frozen=True):
    what: Literal["start", "help", "rules", "dice", "status", "games", "stats", "options", "plan"]
    game: str | None = None
    """As in `/rules liars`."""


class Rematch(Struct, frozen=True):
    pass


class Set(Struct, frozen=True):
    setting: Literal["timezone", "quiet", "language", "name"]
    value: str = ""
    """As typed; empty asks what it is now."""


class Forget(Struct, frozen=True):
    confirmed: bool = False


class Unclear(Struct, frozen=True):
    """Text that is no command. It never moves anything."""

    why: Literal["empty", "too_long", "unknown", "typo", "several", "split_bid", "usage"]
    hint: str = ""
    """typo and usage: the English command word. split_bid: the digits apart, as in `3 5`."""


class Ignore(Struct, frozen=True):
    """Text that deserves no reply, such as a phone's `Liked "..."`."""


class Numbers(Struct, frozen=True):
    """A claim or a bid, read for both games, because only the table knows which is being played."""

    mia: Claim | Unclear
    liars: Bid | Unclear
    as_plan: bool = False
    """The numbers followed `/plan call`."""


Request = TableCommand | Numbers | Open | Show | Rematch | Set | Forget | Unclear | Ignore


class Parsed(Struct, frozen=True):
    request: Request
    code: str | None = None
    """The table that the text names, in capitals."""
