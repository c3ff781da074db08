"""The last thing that we asked a player, which a plain yes or no answers."""

from typing import Literal
from zlib import crc32

from msgspec import Struct

from service.chat.buttons import Target
from service.table.options import HOUR

IN_LOBBY, OFF_TURN = -1, 0
"""In `Question.about`, these stand for the turn of a player who has none."""


class Question(Struct, frozen=True, omit_defaults=True):
    command: str
    """What a yes stands for, as a button would hold it."""
    asked_at: float
    if_no: str = ""
    """Without it, a no just drops the question."""
    awaits: Literal["yes", "name", "private_chat", "feature"] = "yes"
    """private_chat: it was they who asked, and the command is answered once we can write to them.
    feature: whatever the feature that has this command takes for an answer, in its `overhear`."""
    lasts: float = HOUR
    about: Target | None = None
    """The table, and the player's own turn there. Once that has changed, a yes may mean something else."""
    admin_of: tuple[str, ...] = ()
    """Channels look up an admin's rights for a command, but not for a yes."""

    @property
    def number(self) -> int:
        """For its buttons, so that they never answer another question."""
        return crc32(f"{self.command} {self.about}".encode())
