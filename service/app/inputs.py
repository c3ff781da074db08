"""What waits in an inbox. These are stored, so their tags and field names are pinned."""

from typing import Literal

from msgspec import Struct, field

from service.chat.buttons import Target
from service.table.commands import Signal


class _Input(Struct, frozen=True, tag=True, omit_defaults=True, kw_only=True):
    pass


class PlayerInput(_Input, tag="Said", frozen=True, kw_only=True):
    """A typed message, or the command on a button."""

    sender: str = field(name="player")
    """An address."""
    text: str
    name: str = ""
    username: str | None = None
    """What follows the @ of their account. None on a channel that has no such names."""
    language: str | None = None
    zone: str | None = None
    """What the channel knows: the zone of a phone number or of a browser."""
    group: str | None = None
    group_name: str = ""
    circle: str | None = None
    """For a tap on an inline message, which is its own `group`: what stands for the chat around it."""
    topic: int | None = None
    sent: float | None = None
    tap: str | None = None
    """The id under which the channel expects a pop-up."""
    is_button: bool = False
    target: Target | None = None
    table: str | None = None
    """The table that the sender was looking at. Typed text is for it, unless it names another."""
    is_talk: bool = False
    """It came from a talk box, or in reply to one of a table's posts, so it is never a command."""
    replies_to_card: bool = False
    """It is talk unless it is a command."""
    points_at: tuple[str, str] | None = None
    """The address and name of the person whom it replies to, or mentions."""
    is_admin: bool = False
    """Of the group that it was sent in."""
    admin_of: tuple[str, ...] = ()
    """For a command sent in private: the ids of those of the sender's groups in which they are an admin."""
    is_anonymous: bool = False
    """Sent in a group's or a channel's name, so by nobody who could be seated."""
    is_addressed: bool = True
    """False for a command in a group that may be meant for another bot."""
    is_confirmed: bool = False
    """It stands for a yes to a question about this very command."""
    vouched_by: str | None = None
    """An address on another channel, which has proved that the sender is the same person."""
    device_kind: str = ""
    """What its owner would know the device by, if the channel can tell."""
    is_flood: bool = False
    """The first input past its sender's limit. It is not obeyed, only answered."""


class ReachChange(_Input, tag="Reach", frozen=True, kw_only=True):
    """What a channel has learnt about a player's private chat."""

    address: str = field(name="player")
    state: Literal["open", "closed", "opted_in", "opted_out", "undelivered", "unattended"]
    """unattended: a notice was taken, but nobody is there to see it and nothing rings."""


class GroupChange(_Input, tag="GroupNews", frozen=True, kw_only=True):
    group: str
    what: Literal["lost", "found", "moved", "member_left"]
    topic: int | None = None
    """Set if only that topic is lost or found."""
    subject: str = ""
    """moved: the new address. member_left: the player. found: the language of whoever added us."""


class SeatSignal(_Input, tag="ForSeat", frozen=True, kw_only=True):
    """Something that happened elsewhere and concerns one seat of a table."""

    player: str
    signal: Signal = field(name="what")
    name: str = ""


class TableSignal(_Input, tag="ForTable", frozen=True, kw_only=True):
    signal: Signal = field(name="what")
    at: float | None = None
    """For `RESTORED`, the moment that the store went back to."""


Withdrawn = Literal["opted_out", "forgotten", "unlinked", "muted", "left", "away", "unreminded", "known_as"]


class Withdrawal(_Input, tag="Withdrawal", frozen=True, kw_only=True):
    """Something that a person has withdrawn. As an input, a restore has undone it: see withdrawals.py."""

    who: str
    """The hash of a device's address."""
    what: Withdrawn
    subject: str = ""
    """muted: whom. unlinked: the hash of a device that stayed. left, away: the table's code and stamp.
    known_as: the handle under which someone has muted them, which a backup may be too old to hold."""
    address: str = ""
    """What `who` stands for, if the restored store knows."""


Input = PlayerInput | ReachChange | GroupChange | SeatSignal | TableSignal | Withdrawal


class Envelope(Struct, frozen=True, array_like=True):
    id: str
    """Unique to the provider's update. What is forwarded on its behalf keeps the id."""
    arrived: float
    input: Input


def is_table_inbox(inbox: str) -> bool:
    """A table's inbox is named by its code, and a chat's by its address."""
    return ":" not in inbox
