"""Who is listening to a table, and where this service can be found."""

from dataclasses import dataclass

from msgspec import Struct

from service.chat.text import Text
from service.chat.voice import Voice
from service.table.quiet import Quiet


@dataclass(frozen=True, slots=True)
class Venue:
    telegram_bot: str | None = None
    sms_number: str | None = None
    browser_url: str | None = None
    browser_is_public: bool = False
    allowed_chats: frozenset[str] | None = None
    zone: str | None = None
    thinking_time: float = 1.0

    def telegram_link(self, payload: str) -> str | None:
        return self.telegram_bot and f"https://t.me/{self.telegram_bot}?start={payload}"


class Reader(Struct, frozen=True):
    """A player or a group."""

    address: str
    voice: Voice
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
    venue: Venue
    players: dict[str, Reader]
    group: Reader | None = None
    asker: Asker | None = None
