"""The commands that the parser or the way of an input must know by name.

The referee's are in `table/commands.py`. Every other stands in its feature's folder.
"""

from typing import Literal

from msgspec import Struct

from engine.moves import Bid, Claim

Command = Struct
"""What a line of text or a button means: any struct that a feature declares with a `CommandSpec`."""
ADDED_TO_GROUP = "added-to-group"
"""The payload of the link that adds us to a group. Being added is greeted already, so it is ignored."""


class Open(Struct, frozen=True, eq=False):
    game: str | None
    """None for a bare `/new`."""
    options: tuple[str, ...] = ()
    country: str = ""
    """The preset of the country whose name for the game was used, for the lobby to offer."""
    or_call: bool = False
    """The name is also that game's call, which is meant if one is in hand."""

    def __eq__(self, other: object) -> bool:
        """By what is opened, under whichever of its names."""
        return isinstance(other, Open) and (self.game, self.options) == (other.game, other.options)

    def __ne__(self, other: object) -> bool:
        return not self == other

    def __hash__(self) -> int:
        return hash((self.game, self.options))


class SetOptions(Struct, frozen=True):
    words: tuple[str, ...]
    """Read at the table, on top of the options that it has."""


class Show(Struct, frozen=True):
    what: Literal["start", "help", "rules", "dice", "status", "games", "options", "plan", "odds"]
    game: str | None = None
    """As in `/rules liars`."""
    term: str = ""
    """The word of the rules that they ask about, in English, as in `what does blind mean?`.
    For help, the topic."""


class Talk(Struct, frozen=True):
    text: str


class Forget(Struct, frozen=True):
    confirmed: bool = False


class Answer(Struct, frozen=True):
    """To our last question."""

    is_yes: bool
    number: int | None = None
    """On a button: which question it was made for."""


class OptOut(Struct, frozen=True):
    """They want no more messages."""

    is_wrong_number: bool = False
    """They say that they are not who we take them for."""


class Unclear(Struct, frozen=True):
    """Text that is no command. It never moves anything."""

    why: Literal[
        "empty", "too_long", "unknown", "typo", "unsure", "several", "split_bid", "usage", "lost", "stop"
    ]
    """unsure: it may be meant as a command. lost: they ask what to do. stop: it may be an opt-out."""
    hint: str = ""
    """typo and usage: the English command word. unsure and split_bid: the whole command, as in `3 5`."""


class Ignore(Struct, frozen=True):
    """Text that deserves no reply, such as a phone's `Liked "..."`."""


class Numbers(Struct, frozen=True):
    """Read both as a claim and as a bid, because only the table knows which is being played."""

    claim: Claim | Unclear
    bid: Bid | Unclear
    as_plan: bool = False
    """The numbers followed `/plan call`."""


class Rider(Struct, frozen=True):
    """A second command at the end of one that opens a table, as in `/mia for a coffee`."""

    command: Command
    typed: str


class Parsed(Struct, frozen=True):
    command: Command
    code: str | None = None
    """The table that the text names, in capitals."""
    in_sentence: bool = False
    """It is a move among other words, which from someone who is not on turn is just talk."""
    asks_first: bool = False
    """It came from a button that must not act on one tap."""
    rider: Rider | None = None
