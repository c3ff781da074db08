"""Who listens to a table."""

from dataclasses import dataclass

from msgspec import Struct

from service.chat.deployment import Deployment
from service.chat.read_state import ReadState
from service.chat.text import Text
from service.chat.translator import Translator
from service.chat.view_context import ViewContext
from service.table.model import Table
from service.table.quiet import Quiet


class Recipient(Struct, frozen=True):
    """A player or a group."""

    address: str
    tr: Translator
    reachable: bool = True
    in_group: bool = False
    """The player sees what is posted in this table's group."""
    quiet: Quiet | None = None

    def sleeps(self, now: float) -> bool:
        return self.quiet is not None and self.quiet.covers(now)


class Reply(Struct, frozen=True):
    """What is owed to the player whose command this was. They are awake, whatever the hour."""

    player: str
    text: Text
    """Told in private, ahead of any news."""
    in_private: bool
    """Where they sent the command."""
    wants_table: bool = False


@dataclass(frozen=True, slots=True)
class Audience:
    now: float
    deployment: Deployment
    read_state: ReadState
    players: dict[str, Recipient]
    group: Recipient | None = None
    reply: Reply | None = None

    def view_context(self, table: Table, recipient: Recipient) -> ViewContext:
        quiet = {player: each.quiet for player, each in self.players.items()}
        return ViewContext(table, recipient.tr, self.now, self.deployment, self.read_state, quiet)
