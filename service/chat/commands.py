"""What a line of text or a button can mean, beyond the commands that go to the referee as they are."""

from typing import Literal

from msgspec import Struct

from engine.moves import Bid, Claim
from service.table.commands import TableCommand


class Open(Struct, frozen=True):
    game: str | None
    """None for a bare `/new`."""
    options: tuple[str, ...] = ()


class SetOptions(Struct, frozen=True):
    words: tuple[str, ...]
    """Read at the table, on top of the options that it has."""


class Show(Struct, frozen=True):
    what: Literal["start", "help", "rules", "dice", "status", "games", "stats", "options", "plan"]
    game: str | None = None
    """As in `/rules liars`."""


class Rematch(Struct, frozen=True):
    pass


class SetPreference(Struct, frozen=True):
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
    """Read both as a claim and as a bid, because only the table knows which is being played."""

    claim: Claim | Unclear
    bid: Bid | Unclear
    as_plan: bool = False
    """The numbers followed `/plan call`."""


Command = (
    TableCommand | Numbers | Open | SetOptions | Show | Rematch | SetPreference | Forget | Unclear | Ignore
)


class Parsed(Struct, frozen=True):
    command: Command
    code: str | None = None
    """The table that the text names, in capitals."""

    @property
    def request(self) -> Command:
        """The name that `command` was released under."""
        return self.command
