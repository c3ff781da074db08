"""What goes out, in terms that every channel understands."""

from msgspec import Struct

from engine.dice import Dice
from service.chat.buttons import Button, Keyboard
from service.chat.pictures import Picture
from service.chat.text import Text
from service.table.model import Status
from service.table.quiet import Quiet


class Ring(Struct, frozen=True):
    """What is pushed to a page that is not in view. A feed is written at any hour, but a push is not."""

    text: Text
    quiet: Quiet | None = None
    is_silent: bool = False
    """Its reader is up in the night."""


class Outgoing(Struct, kw_only=True, tag=True, omit_defaults=True):
    to: str
    text: Text
    reader: str = ""
    """The handle of the player whom it is for. It is dropped if `to` is not theirs when it is due."""
    buttons: Keyboard = []
    topic: int | None = None
    silent: bool = False
    table: str | None = None
    turn: int | None = None
    perishable: bool = False
    """Not worth sending once `turn` is over."""
    is_notice: bool = False
    """Gives a player what they need for `turn`; their clock waits until it is delivered."""
    notice: int = 0
    """Which of that turn's notices it is."""
    ring: Ring | None = None
    """Set on a message for a screen, if its reader must not miss it."""
    subject: str = ""
    """Names a notice among its table's. A later one of that name replaces it, and a `TakeBack` removes it."""
    has_fallback: bool = False
    """Its reader has another device, which gets the notice if nobody is at this one."""
    is_nudge: bool = False
    confirms_opt_out: bool = False
    """The one message that still goes to someone who has just opted out."""
    is_first_text: bool = False
    """It begins with the notice that carriers require, so it is never dropped."""
    is_alert: bool = False
    """A lesson, or something that happened to its reader. A screen shows it until it is dismissed."""
    expendable: bool = False
    """A refusal or a hint, which no game depends on. In a backlog these are merged, and dropped first."""
    key: int | None = None
    """Names it among its table's messages, for `NewButtons`."""
    quiet: Quiet | None = None
    """Set on messages that nobody asked for, in case they are held up until the reader is asleep."""
    picture: Picture | None = None
    """Shown over `text`, where the channel can. It adds nothing that a reader needs, as it may fail."""


class Bubble(Struct, frozen=True):
    """Talk, as a screen draws it."""

    name: str
    words: str


class Post(Outgoing, kw_only=True):
    """A message that anyone might see."""

    fleeting: bool = False
    """Removed from a group once it has served."""
    points_at_card: bool = False
    speaker: str | None = None
    """Set on table talk: the name under which it was said."""
    bubble: Bubble | None = None
    file: tuple[str, str] | None = None
    """Its name and its text, where the channel sends files."""
    qr: str | None = None
    """The path of the link in its text, to be shown as a QR code where the channel can."""


class NewButtons(Outgoing, kw_only=True):
    """Replaces the buttons of the message with the same `key`, if that chat has one."""


class TakeBack(Outgoing, kw_only=True):
    """The notice with this `subject` is no longer true. It is removed if it was sent, and else not sent."""


class Card(Outgoing, kw_only=True):
    """A table's live message, edited in place."""

    fresh: bool = False
    """Post it anew and remove the old one."""
    is_last: bool = False
    vanishes: bool = False
    """With `is_last`: remove it."""
    preview: str | None = None
    """The address of a picture to show above it."""


class Panel(Outgoing, kw_only=True):
    """A feature's live message, named by its `subject`. Where a channel can edit, it edits the last one."""

    edition: int
    """A new one is posted anew, and the old panel stays without its buttons."""


class Secret(Outgoing, kw_only=True):
    """May hold hidden dice or a plan. It goes to its owner's private chat or nowhere."""

    is_prompt: bool = False
    """Its buttons are moves, which are dead once the table's next prompt has come."""
    replaces_prompt: bool = False
    """It answers a tap on the table's last prompt, and takes its place where a channel can edit."""
    only_closes: bool = False
    """With `replaces_prompt`: it has no news, so it is not sent if that prompt never was or is gone."""


POP_UP_LENGTH = 200


class Popup(Outgoing, tag="Answer", kw_only=True):
    """The pop-up that answers a tap. Only the tapper sees it, so it may hold their dice."""

    tap: str
    tapped_at: float
    alert: bool = False
    url: str | None = None
    """The link to our private chat, if the tap is to lead there."""


class BoardSeat(Struct, frozen=True):
    name: str
    lives: int
    away: bool
    computer: bool
    left: bool
    place: int | None = None
    asleep_until: float | None = None


class BoardClaim(Struct, frozen=True):
    seat: int
    label: str
    dice: Dice
    times: int | None = None
    """Set for a bid, which is drawn as so many times one die."""


class Pick(Struct, frozen=True, omit_defaults=True):
    """A claim or a bid that the seat may make."""

    label: str
    button: Button
    face: int | None = None
    """Set if it is drawn as a die."""
    is_held: bool = False
    """It is what the seat's own dice show."""


class PickRow(Struct, frozen=True):
    """The bids of one quantity, or all of Mia's ranks."""

    label: str
    picks: list[Pick]


class BoardCup(Struct, frozen=True):
    seat: int
    dice: Dice
    counted: tuple[bool, ...] = ()
    """For each die, whether it counted towards the bid."""


class BoardReveal(Struct, frozen=True):
    """Dice that the whole table has seen, and what came of it."""

    heading: Text
    cups: list[BoardCup]
    outcome: Text
    colour: str | None = None
    reactions: list[Button] = []
    number: int = 0
    """Its place in the table's news."""
    chosen_reactions: list[int] = []
    """The places in `reactions` of those that someone has given."""


class BoardCupState(Struct, frozen=True):
    """One of several cups."""

    colour: str
    name: str
    round: int
    on_turn: int
    claim: BoardClaim | None
    dice: Dice
    is_shown: bool


class BoardVote(Struct, frozen=True):
    target: int | None
    """The seat to remove, or None to end the game."""
    question: Text
    buttons: list[Button]


class Board(Secret, kw_only=True):
    """The whole table as one seat sees it, for channels that draw it. `text` says what is going on."""

    game: str
    title: str
    status: Status
    round: int
    seats: list[BoardSeat]
    full_lives: int
    me: int | None
    is_booked: bool
    on_turn: int | None
    is_my_turn: bool
    claims: list[BoardClaim]
    picks: list[PickRow]
    """Low to high. Every other move is in `buttons`."""
    reveal: BoardReveal | None
    deadline: float | None
    dice: Dice
    rules: Text
    winners: tuple[int, ...]
    cups: list[BoardCupState] = []
    """Empty at a table with one. The fields above describe the cup that is shown."""
    cups_waiting: int = 0
    """How many more wait for this seat."""
    commitment: str | None = None
    has_proof: bool = False
    company: Text = []
    """Its group, or who else plays."""
    house_rules: list[tuple[str, str]] = []
    """Those in force, each with its meaning."""
    ranks: list[str] = []
    """From low to high, in a game whose order has to be learnt."""
    latecomers: list[str] = []
    last_reveal: int = 0
    """The `number` of the latest, even once `reveal` is empty again."""
    chat_link: str | None = None
    """To a chat in which the reader could be told of their turns instead."""
    votes: list[BoardVote] = []
    host: int | None = None
    """In a lobby, the seat whose step it is to begin."""
    asked: list[str] = []
    """In a rematch's lobby, those who have yet to answer."""
    has_room: bool = False
    """In a lobby, whether another player could sit down."""
    ways_to_join: Text = []
    """In a lobby, those of the other channels."""
    shaken_with: list[str] = []
    lives_are_dice: bool = False


class Unlinked(Outgoing, kw_only=True):
    """For a channel that draws boards: this device must no longer show anything that it was sent."""


ERASURES = "erasures"
"""The prefix of an erasure's `to`, and so its lane."""


class Erasure(Outgoing, kw_only=True):
    """Goes to the store and not to a person: what is left of an address or a player must be deleted."""

    address: str
    tables: list[str] = []
    """Those at which the address may have played."""
    handles: list[str] = []
    """Whose names and words are to go."""
    names: dict[str, list[str]] = {}
    """By table, the names that formats 1 and 2 wrote into feeds."""


def is_talk(message: Outgoing) -> bool:
    return isinstance(message, Post) and message.speaker is not None


Message = Post | NewButtons | TakeBack | Card | Panel | Secret | Popup | Board | Unlinked | Erasure
