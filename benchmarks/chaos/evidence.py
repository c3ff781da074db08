"""What a chaos run leaves for the checker: plain data, with none of the service's types in it."""

from msgspec import Struct


class Sent(Struct, kw_only=True):
    """A command that a player typed or tapped, and that its table must log."""

    id: str
    group: int
    player: str
    command: str
    at: float
    lane: str
    """Telegram keeps the order within a lane: one chat's messages, or one user's taps."""
    acknowledged_before: int
    """How many acknowledgements there had been when it was sent."""
    table: str | None = None
    turn: int | None = None
    """These two are what its button names."""


class Entry(Struct, kw_only=True):
    """A line of a table's log. Each piece of news is a list that starts with its name."""

    input: str
    at: float
    moves: int = 0
    news: list[list] = []
    refused: str | None = None


class Sighting(Struct, frozen=True):
    """A player was shown their dice."""

    table: str
    round: int
    player: str
    dice: tuple[int, ...]
    by_message: bool


class StoredTable(Struct):
    group: int
    lives: list[int]
    log: list[Entry]


class GroupView(Struct):
    """What a group saw of the bot."""

    posts: list[str]
    changed_at: list[float]
    hangs: list[tuple[float, float]] = []
    """When Telegram itself kept a call for this group waiting."""


class Strike(Struct):
    what: str
    at: float
    """When the processes were killed, or when a full Redis was given room again."""


class Evidence(Struct, kw_only=True):
    sent: list[Sent]
    acknowledged: list[str]
    """In order. A repeated webhook is acknowledged again."""
    tables: dict[str, StoredTable]
    groups: dict[int, GroupView]
    sightings: list[Sighting]
    reachable: list[str]
    """The players who have a private chat with the bot."""
    strikes: list[Strike]
