"""What a chaos run leaves for the checker: plain data, with none of the service's types in it."""

from typing import Literal

from msgspec import Struct

Channel = Literal["Telegram", "SMS", "browser"]


class Sent(Struct, kw_only=True):
    """A command that a player typed or tapped, and that its table must log."""

    id: str = ""
    party: int
    player: str
    channel: Channel
    command: str
    at: float
    chat: str
    lane: str
    """The provider keeps the order within a lane: one chat's messages, or one user's taps there."""
    acknowledged_before: int
    """How many acknowledgements there had been when it was sent."""
    table: str | None = None
    turn: int | None = None
    """The table and the turn that it names. Only a button names a turn."""
    was_missed: bool = False
    """Twilio's one call for this text failed, so the service has to fetch it."""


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
    cup: int = 0
    turn: int | None = None
    """Set for a prompt, which names no round. It then stands in for `round` and `cup`."""


class Notice(Struct, frozen=True):
    """A player was asked to move, as the provider or the page's stream saw it."""

    table: str
    player: str
    turn: int | None
    """A text message names no turn."""
    at: float
    channel: Channel
    offline_for: float = 0.0
    """If it was waiting when a page reconnected, how long that page had been without its stream."""


class Outage(Struct, frozen=True):
    """A time in which the run kept moves from the service."""

    cause: Literal["service", "polling", "webhook", "Twilio"]
    start: float
    end: float


class StoredTable(Struct):
    lives: list[int]
    log: list[Entry]
    turn_count: int


class Loss(Struct, kw_only=True):
    """The run saved the store, let play go on, and then put the store back to what it had saved."""

    saving_from: float
    saved_at: float
    at: float
    undone: dict[str, list[Entry]]
    """The logs of the tables in play, as they were just before they went back."""
    unsafe_from: int | None
    """After a power cut: the first acknowledgement whose input may be gone. A restore must keep them all."""


class PartyView(Struct, kw_only=True):
    """What some friends saw of the bot."""

    posts: list[str] | None
    """In their group, if they have one."""
    changed_at: list[float]
    is_steady: bool
    """A halt in their play can only be the service's doing."""
    is_waiting: bool
    """Someone has not heard the end of their last game, without which they open no other."""
    hangs: list[tuple[float, float]] = []
    """When the provider itself kept a call for them waiting, or a text of theirs waited to be fetched."""


class Strike(Struct):
    what: str
    at: float
    """When the processes were killed, or when a longer fault ended."""
    is_ours: bool = True
    """False if a provider was at fault. Sends then back off, so recovery has no target."""


class Evidence(Struct, kw_only=True):
    sent: list[Sent]
    acknowledged: list[str]
    """In order. A repeated input is acknowledged again."""
    tables: dict[str, StoredTable]
    parties: dict[int, PartyView]
    sightings: list[Sighting]
    notices: list[Notice]
    reachable: list[str]
    """The players whose one device is a private chat with the Telegram bot."""
    losses: list[Loss] = []
    strikes: list[Strike] = []
    outages: list[Outage] = []
    leaks: list[str] = []
    """The secrets that were found in the service's logs, or on a device that had been unlinked."""
    faults: dict[str, int] = {}
    """The kills and outages, by kind."""
    counts: dict[str, int] = {}
    """The lesser mishaps, and whatever else the run counted."""
    cpu: tuple[float, float] = (0.0, 0.0)
    """The seconds that the service with its store took, and those of the players and the fake providers."""
