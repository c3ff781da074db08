"""What a line of text or a button can mean, beyond the commands that go to the referee as they are."""

from typing import Literal

from msgspec import Struct

from engine.moves import Bid, Claim
from service.table.commands import TableCommand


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


class Learn(Struct, frozen=True):
    game: str | None = None


class SetOptions(Struct, frozen=True):
    words: tuple[str, ...]
    """Read at the table, on top of the options that it has."""


class Show(Struct, frozen=True):
    what: Literal[
        "start",
        "help",
        "rules",
        "dice",
        "status",
        "games",
        "stats",
        "options",
        "plan",
        "replay",
        "verify",
        "odds",
    ]
    game: str | None = None
    """As in `/rules liars`."""
    rival: str = ""
    """As in `/stats Ben`."""
    page: int = 1
    """Of a replay, counted from its end."""
    term: str = ""
    """The word of the rules that they ask about, in English, as in `what does blind mean?`."""


class Rematch(Struct, frozen=True):
    options: tuple[str, ...] = ()
    in_lobby: bool = False
    """Wait with the deal, so that the options can be changed by button."""


class Challenge(Struct, frozen=True):
    name: str = ""
    game: str | None = None
    options: tuple[str, ...] = ()


class SetDaily(Struct, frozen=True):
    minute: int | Literal["off"] | None = None
    """After midnight. None asks what it is now."""
    game: str | None = None


class Talk(Struct, frozen=True):
    text: str


class SendDraft(Struct, frozen=True):
    number: int


class React(Struct, frozen=True):
    reveal: int
    reaction: int


class Mute(Struct, frozen=True):
    is_on: bool
    name: str = ""


class SetPreference(Struct, frozen=True):
    setting: Literal["timezone", "quiet", "language", "name"]
    value: str = ""
    """As typed; empty asks what it is now."""


class Forget(Struct, frozen=True):
    confirmed: bool = False


class Link(Struct, frozen=True):
    """With neither a code nor an answer, it asks for a code."""

    code: str = ""
    answer: bool | None = None


class Devices(Struct, frozen=True):
    action: Literal["list", "unlink", "notify"] = "list"
    which: str = ""
    """`here`, `auto`, `phone`, or else as typed: a number in the list, or a device's kind."""


class Overview(Struct, frozen=True):
    what: Literal["settings", "ranking"]


class Answer(Struct, frozen=True):
    """To our last question."""

    is_yes: bool
    number: int | None = None
    """On a button: which question it was made for."""


class OptOut(Struct, frozen=True):
    """They want no more messages."""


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


TalkCommand = Talk | SendDraft | React | Mute
Command = (
    TalkCommand
    | Challenge
    | SetDaily
    | TableCommand
    | Numbers
    | Open
    | Learn
    | Link
    | Devices
    | SetOptions
    | Show
    | Rematch
    | SetPreference
    | Forget
    | Overview
    | Answer
    | OptOut
    | Unclear
    | Ignore
)


class Parsed(Struct, frozen=True):
    command: Command
    code: str | None = None
    """The table that the text names, in capitals."""
    in_sentence: bool = False
    """It is a move among other words, which from someone who is not on turn is just talk."""
    asks_first: bool = False
    """It came from a button that must not act on one tap."""

    @property
    def request(self) -> Command:
        """The name that `command` was released under."""
        return self.command
