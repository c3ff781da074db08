"""Who is listening to a table, and where this service can be found."""

from msgspec import Struct

from service.chat.deployment import Deployment
from service.chat.text import Text
from service.chat.translator import Translator
from service.table.quiet import Quiet


class Reader(Struct, frozen=True):
    """A player or a group."""

    address: str
    tr: Translator
    reachable: bool = True
    in_group: bool = False
    """The player sees what is posted in this table's group."""
    quiet: Quiet | None = None

    def sleeps(self, now: float) -> bool:
        return self.quiet is not None and self.quiet.covers(now)


class Asker(Struct, frozen=True):
    """The player whose command is being answered. They are awake, whatever the hour."""

    player: str
    answer: Text
    """Told in private, ahead of any news."""
    in_private: bool
    wants_table: bool = False


class Room(Struct, frozen=True):
    now: float
    deployment: Deployment
    players: dict[str, Reader]
    group: Reader | None = None
    asker: Asker | None = None
