"""What a picture shows, as data. It travels with its message, and `service.pictures` draws it when sent.

Each name is a string of its own, marked as its player's, so a player who is forgotten meanwhile is not drawn.
"""

from msgspec import Struct

from engine.dice import Dice


class Finisher(Struct, frozen=True):
    name: str
    seat: int
    place: int
    lives: tuple[int, ...]
    """At the start and after each round. Only the last, if no more is known."""


class ShownBluff(Struct, frozen=True):
    heading: str
    name: str
    said: str
    """The label of `claimed`."""
    claimed: Dice
    times: int | None
    """Set for a bid, which is drawn as so many times one die."""
    had: str
    """The label of `held`."""
    held: Dice
    """Empty at a sealed table."""
    note: str = ""


class ResultPicture(Struct, frozen=True, tag=True):
    title: str
    subtitle: str
    verdict: str
    """Stands over the names of those in the first place."""
    heading: str
    finishers: list[Finisher]
    """Best first."""
    counts_dice: bool = False
    """A life is drawn as a die, and not as a heart."""
    bluff: ShownBluff | None = None


class Ranked(Struct, frozen=True):
    name: str
    place: int
    rating: int
    record: str


class StandingsPicture(Struct, frozen=True, tag=True):
    title: str
    subtitle: str
    verdict: str
    """Stands over the names of those in the first place."""
    rows: list[Ranked]
    """Best first."""


class InvitationPicture(Struct, frozen=True, tag=True):
    """A link's preview, which anyone may fetch. So it tells only of the game."""

    title: str
    pitch: str
    dice: Dice


Picture = ResultPicture | StandingsPicture | InvitationPicture
