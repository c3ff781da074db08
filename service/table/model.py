"""A table as it is stored."""

from operator import attrgetter
from typing import Literal

from msgspec import Struct, field
from msgspec.structs import replace

from engine.bots import Level, Notes
from engine.cups import Cups
from engine.dice import Dice
from engine.events import AnyClaim
from engine.games import Game as GameState
from engine.moves import Bid, Claim
from service.table.events import Ending
from service.table.marks import marked
from service.table.options import TURN_WITHOUT_A_ZONE, Options
from service.table.quiet import Quiet
from service.table.script import Script

Status = Literal["lobby", "playing", "paused", "asleep", "finished"]
AWAKE_FOR = 15 * 60
_NUMBER = attrgetter("number")


class Tally(Struct, array_like=True):
    """A seat's own claims and calls. It betrays bluffs, so it is shown only once the game is over."""

    claims: int = 0
    bluffs: int = 0
    got_through: int = 0
    calls: int = 0
    catches: int = 0


class Bluff(Struct, frozen=True, array_like=True):
    claim: AnyClaim
    round: int
    size: float
    own: bool
    """Made by the seat's owner, not by a stand-in."""
    dice: tuple[Dice, ...] = ()
    """What was really there, for the recap. A sealed table keeps none."""


class Catch(Struct, frozen=True, array_like=True):
    caller: int
    bluff: Bluff


class Plan(Struct, frozen=True, omit_defaults=True):
    call_from: int | Bid | None = None
    """Call this rank or bid, or any higher. None leaves the next turn to the stand-in."""
    cups: tuple[int, ...] = (0,)
    """A plan to call lapses once each of these cups has been dealt again."""

    @property
    def threshold(self) -> Claim | Bid | None:
        return Claim(self.call_from) if isinstance(self.call_from, int) else self.call_from


class Absence(Struct, array_like=True):
    lives_before: int
    moves: int = 0


class Seat(Struct, omit_defaults=True):
    name: str
    player: str | None = None
    """None for a computer player, and for a player who asked to be forgotten."""
    level: Level | None = None
    by_sms: bool = field(default=False, name="by_text")
    """Their turns are told by SMS. The app keeps this true as their devices change."""
    absence: Absence | None = None
    left: bool = False
    plan: Plan | None = None
    tally: Tally = field(default_factory=Tally)
    own_turns: int = 0
    stand_in_turns: int = 0
    out_as: int = 0
    """1 for the first seat to go out or leave, and so on."""
    gave_up: bool = False
    overruled_by: tuple[int, ...] = ()
    """The seats that were behind this one when they removed it, or ended the game without its consent."""
    cup: int = 0
    """The cup of its latest turn."""
    acted_at: float | None = None
    called_at: float | None = None
    """With several cups, set if its owner's last move was a call."""
    uid: str = ""
    """Its player's `Player.uid`, which the app fills in."""

    @property
    def marked_name(self) -> str:
        """The name for a message. `name` is for matching and measuring."""
        return marked(self.name, self.uid)

    @property
    def away(self) -> bool:
        return self.absence is not None

    @property
    def is_automatic(self) -> bool:
        """A computer player or the stand-in moves for it."""
        return self.player is None or self.absence is not None

    @property
    def mostly_stood_in_for(self) -> bool:
        return self.stand_in_turns > self.own_turns or (self.away and not self.own_turns)

    def is_awake(self, now: float) -> bool:
        """Whatever their quiet hours say."""
        return self.acted_at is not None and abs(now - self.acted_at) <= AWAKE_FOR


class Turn(Struct, omit_defaults=True):
    """A seat's go at the cup that has waited for it longest. In Mia it covers the roll and the claim."""

    number: int
    seat: int
    began: float
    counting_from: float
    """The clock reads `used` plus the waking time since this moment."""
    used: float = 0.0
    cup: int = 0
    follows: bool = False
    """Its player had been told of the turn before it, and this cup was waiting behind that one."""
    follows_call: bool = False
    quiet: Quiet | None = None
    """Fixed when its player is told, so that changing one's quiet hours buys no time."""
    length: int | None = None
    """In seconds, if it is not the table's. It is fixed when the player is told."""
    is_untimed: bool = False
    """Nothing can ring for its player, so it has no deadline and no nudges."""
    noticed: bool = False
    notices: int = 0
    notice_queued: float | None = None
    """Since when the latest notice has been on its way; None once it is delivered."""
    notice_repeated: bool = False
    hold_reported: bool = False
    had_fresh_start: bool = False
    was_poked: bool = False
    nudges: int = 0
    auto_at: float | None = None
    """When a computer player, a stand-in or a plan will move."""
    quantity: int | None = None
    asked_again: bool = False
    next_try: float = 0.0
    """When to look again, if its time was up but its player's channel had not been proved to work."""

    @property
    def lacks_zone(self) -> bool:
        """Whether it is longer than the table's turns because nobody knows when its player sleeps."""
        return self.length == TURN_WITHOUT_A_ZONE


class Vote(Struct):
    target: int | None
    """The seat to remove, or None to abandon the game."""
    voters: list[int]
    expires: float
    against: list[int] = []


class Seed(Struct, array_like=True):
    secret: str
    commitment: str
    rolls: int = 0


class Shaken(Struct, frozen=True, array_like=True):
    word: str
    uid: str
    """Its player's."""
    salt: str
    """Once the word is erased, only the salt's commitment. Empty in a lobby from an earlier format."""


class Duel(Struct, frozen=True, omit_defaults=True):
    """With neither a player nor a name, anyone may accept. A name that starts with @ is an account's."""

    player: str | None = None
    name: str = ""
    uid: str = ""


class Table(Struct, omit_defaults=True):
    code: str
    stamp: str
    """Tells this table's buttons from those of an earlier table with the same code."""
    options: Options
    active_at: float
    group: str | None = None
    topic: int | None = None
    seats: list[Seat] = []
    booked: list[Seat] = []
    """Seats that are kept: in a game for latecomers to its rematch, and in a lobby for those `asked`."""
    cups: Cups | None = None
    waiting: list[int] = []
    """The cups in play, the one that has waited longest first."""
    turns: list[Turn] = []
    """One for each seat that a cup waits for, in the order of their cups."""
    turn_count: int = 0
    moves: int = 0
    paused: bool = False
    resume_at: float | None = None
    stopped_at: float | None = None
    """Since when the clocks have stood still, for a pause or because everyone is away."""
    outages_until: float = 0.0
    """Outages up to this moment have been given back."""
    ends_at: float | None = None
    last_round: bool = False
    votes: list[Vote] = []
    notes: Notes = field(default_factory=Notes)
    open_bluffs: dict[int, Bluff] = {}
    """By cup."""
    boldest: Bluff | None = None
    best_catch: Catch | None = None
    ending: Ending | None = None
    finished_at: float | None = None
    places: tuple[int, ...] = ()
    """By seat, from 1, once the game has been played out."""
    won_by_removal: bool = False
    rematch: str | None = None
    first_table: str | None = None
    """For a rematch with no group, the circle of the table that it goes back to."""
    deals_when_all_in: bool = False
    """Set on a rematch, unless its asker wants to choose options first."""
    duel: Duel | None = None
    begins_at: float | None = None
    """Set on a daily table, which begins by itself."""
    seeds: list[Seed] = []
    """The last one rolls the dice. Games begun in format 1 have none."""
    words: list[str] = []
    """What is mixed into the dice: each shaken word's digest or, up to format 2, the word itself."""
    shaken: list[Shaken] = []
    """The words behind those digests. They can be erased, and the dice stay."""
    spare: str = ""
    """The secret that the next word's salt comes from."""
    script: Script | None = None
    """Set on a practice table, which has no seed and counts in no record."""

    def copy(self) -> "Table":
        """A table that shares nothing with this one that can be changed in place."""
        return replace(
            self,
            seats=_copies(self.seats),
            booked=_copies(self.booked),
            waiting=self.waiting.copy(),
            turns=[*map(replace, self.turns)],
            votes=[replace(v, voters=[*v.voters], against=[*v.against]) for v in self.votes],
            open_bluffs=self.open_bluffs.copy(),
            seeds=[*map(replace, self.seeds)],
            words=self.words.copy(),
            shaken=self.shaken.copy(),
        )

    @property
    def circle(self) -> str:
        """Its group's circle, or else the one that it and its rematches begin if their players have none."""
        return self.group or self.first_table or f"{self.code}-{self.stamp}"

    @property
    def marked_words(self) -> list[str]:
        """The shaken words, for a message."""
        of_format_2 = self.words[: len(self.words) - len(self.shaken)]
        return [*of_format_2, *(marked(each.word, each.uid) for each in self.shaken)]

    @property
    def is_side_table(self) -> bool:
        """Whether it leaves its group's topic free for another table."""
        return self.duel is not None

    @property
    def game(self) -> GameState | None:
        """The first cup's, which will do for what all of them share."""
        return self.cups.games[0] if self.cups else None

    @property
    def has_several_cups(self) -> bool:
        return self.cups is not None and len(self.cups.games) > 1

    @property
    def has_lost_its_group(self) -> bool:
        return self.paused and self.resume_at is None

    @property
    def turn(self) -> Turn | None:
        """The one whose cup has waited longest."""
        return self.turns[0] if self.turns else None

    @property
    def status(self) -> Status:
        if self.ending:
            return "finished"
        if self.cups is None:
            return "lobby"
        if self.paused:
            return "paused"
        for n, seat in enumerate(self.seats):
            if seat.player and not seat.absence and self.cups.games[0].lives[n]:
                return "playing"
        return "asleep"

    @property
    def turn_number(self) -> int:
        """The latest open turn's."""
        return max(map(_NUMBER, self.turns)) if self.turns else 0

    @property
    def lives(self) -> tuple[int, ...]:
        if self.cups is None:
            return (self.options.rules.starting_lives,) * len(self.seats)
        return self.cups.games[0].lives

    @property
    def winners(self) -> tuple[int, ...]:
        if not self.places:  # It was finished before there were places, or is not finished.
            return (self.game and self.game.winners) or ()
        return tuple(seat for seat, place in enumerate(self.places) if place == 1)

    def seat_of(self, player: str | None) -> int | None:
        """The seat that a player holds, knocked out or not, unless they gave it up."""
        for n, seat in enumerate(self.seats if player else ()):
            if seat.player == player and not seat.left:
                return n
        return None

    def is_booked(self, player: str | None) -> bool:
        return any(seat.player == player for seat in self.booked)

    @property
    def asked(self) -> list[Seat]:
        """Those who have yet to say whether they are in this rematch."""
        return [] if self.cups or self.ending else self.booked

    def is_asked(self, player: str | None) -> bool:
        return any(seat.player == player for seat in self.asked)

    @property
    def asker(self) -> int:
        """The seat that may begin a rematch without those asked: the person who has sat here longest."""
        return next((n for n, seat in enumerate(self.seats) if seat.player), 0)

    @property
    def has_room(self) -> bool:
        return len(self.staying()) < (2 if self.duel else self.options.rules.max_seats)

    def all_seats(self) -> list[Seat]:
        """The seats and those that are kept, given up or not."""
        return self.seats + self.booked

    def staying(self) -> list[Seat]:
        """Everyone whom the table concerns, latecomers included."""
        return [seat for seat in self.seats + self.booked if not seat.left]

    def players(self) -> list[str]:
        return [seat.player for seat in self.seats + self.booked if seat.player and not seat.left]

    def live_humans(self) -> list[int]:
        lives = self.lives
        return [n for n, seat in enumerate(self.seats) if seat.player and lives[n]]

    def present_humans(self) -> list[int]:
        return list(filter(self.is_present, range(len(self.seats))))

    def is_present(self, seat: int) -> bool:
        """Whether a person sits there who is still in the game, and not away."""
        each = self.seats[seat]
        return each.player is not None and each.absence is None and self.lives[seat] > 0

    def turn_of(self, seat: int | None) -> Turn | None:
        for turn in self.turns:  # Asked some twenty times a move, and a generator takes thrice as long.
            if turn.seat == seat:
                return turn
        return None

    def cups_waiting_for(self, seat: int) -> list[int]:
        return [cup for cup in self.waiting if self.cups and self.cups.games[cup].turn == seat]

    def waits_for(self, player: str) -> bool:
        return not self.paused and player in [self.seats[turn.seat].player for turn in self.turns]


def _copies(seats: list[Seat]) -> list[Seat]:
    return [replace(s, tally=replace(s.tally), absence=s.absence and replace(s.absence)) for s in seats]
