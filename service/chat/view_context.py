"""What a view is given: a table, and the reader whom it is worded for."""

from collections.abc import Callable, Container, Iterable, Mapping, Sequence
from copy import copy
from typing import Any, NamedTuple, Self

from msgspec import Struct

from engine.events import Event
from engine.games import View
from service.chat.buttons import Button, Key, Keyboard, Style, Target, button_data
from service.chat.deployment import Deployment
from service.chat.gsm import short_names
from service.chat.read_state import ReadState
from service.chat.text import Span, Text, lines
from service.chat.translator import Translator
from service.table import clocks
from service.table.marks import marked
from service.table.model import Table, Turn
from service.table.quiet import Quiet

_SHORT_TURN = 600
_CLEAR_WITHOUT_DAY = 16 * 3600
_NAMES_SHOWN = 3


def _nothing(*arguments: object) -> list[Any]:
    return []


class Offer(NamedTuple):
    """A choice that a feature adds to a lobby's options."""

    heading: str
    explanation: Text
    buttons: list[Button]
    chosen: int | None
    """The place in `buttons` of the one that is in force."""


class Additions(NamedTuple):
    """What a feature adds to a table's messages on every channel. Each may go by public facts alone."""

    to_lobby: Callable[["ViewContext"], Text] = _nothing
    """Lines for the lobby, and for an invitation to it."""
    to_options: Callable[["ViewContext"], list[Offer]] = _nothing
    to_card: Callable[["ViewContext", int | None], Keyboard] = _nothing
    """Buttons for those who wait: for that seat, or else for a group."""
    to_reveal: Callable[["ViewContext", int], Text] = _nothing
    """Lines for the call that has this number in the table's news."""
    to_result: Callable[["ViewContext"], Text] = _nothing
    to_early_call: Callable[["ViewContext", int], Text] = _nothing
    """Lines for the refusal of that seat's Liar!, which came out of turn."""

    @classmethod
    def combined(cls, parts: Sequence[Self]) -> Self:
        return cls(
            lambda ctx: lines(*(part.to_lobby(ctx) for part in parts)),
            lambda ctx: [offer for part in parts for offer in part.to_options(ctx)],
            lambda ctx, seat: [row for part in parts for row in part.to_card(ctx, seat)],
            lambda ctx, number: lines(*(part.to_reveal(ctx, number) for part in parts)),
            lambda ctx: lines(*(part.to_result(ctx) for part in parts)),
            lambda ctx, seat: lines(*(part.to_early_call(ctx, seat) for part in parts)),
        )


class ViewContext(Struct):
    """It looks at one cup: the one that has waited longest, unless `for_seat` or `for_cup` picks another."""

    table: Table
    tr: Translator
    now: float
    deployment: Deployment
    read_state: ReadState
    group_name: str = ""
    quiet: Mapping[str, Quiet | None] = {}
    """By player, for the lobby's estimate."""
    card_users: Container[str | None] = ()
    """The players with no private chat, who move on the group's card."""
    is_brief: bool = False
    """There is room for little more than a text or a pop-up holds."""
    is_terse: bool = False
    """By SMS, the usual wording would cost a segment more."""
    untaught: Container[str] = ()
    """For a prompt by SMS: the lessons that its reader has yet to get."""
    additions: Additions = Additions()
    """Those of all the features."""
    hears: Callable[[str], bool] = bool
    """Whether the reader gets that speaker's talk: see `Context.voice_of`."""
    # The rest follow from the table.
    names: Sequence[str] = ()
    """By seat, each marked as its player's. Measure one with `plain`, and never cut it."""
    cup: int = 0
    turn_number: int = 0
    _public: dict[int, View] = {}
    _button_start: str = ""

    def __post_init__(self) -> None:
        table = self.table
        if self.tr.can.metered:
            short = short_names([seat.name for seat in table.seats])
            self.names, self.is_brief = list(map(marked, short, (seat.uid for seat in table.seats))), True
        else:
            self.names = [marked(seat.name, seat.uid) for seat in table.seats]
        self._look_at(table.waiting[0] if table.waiting else 0, table.turn_number)

    def _look_at(self, cup: int, turn_number: int) -> None:
        self.cup, self.turn_number = cup, turn_number
        self._button_start = button_data(Target(self.table.code, self.table.stamp, turn_number), "")

    def briefly(self) -> Self:
        other = copy(self)
        other.is_brief = True
        return other

    def tersely(self) -> Self:
        other = copy(self)
        other.is_terse = True
        return other

    def for_listener(self, hears: Callable[[str], bool]) -> Self:
        other = copy(self)
        other.hears = hears
        return other

    def for_cup(self, cup: int) -> Self:
        if cup == self.cup:
            return self
        other = copy(self)
        other.cup = cup
        return other

    def for_seat(self, seat: int | None) -> Self:
        """If a cup waits for the seat: that cup, with buttons for that turn alone."""
        turn = self.table.turn_of(seat)
        if turn is None or (turn.cup, turn.number) == (self.cup, self.turn_number):
            return self
        other = copy(self)
        other._look_at(turn.cup, turn.number)
        return other

    @property
    def turn(self) -> Turn | None:
        """None while the cup waits behind another."""
        for turn in self.table.turns:
            if turn.cup == self.cup:
                return turn
        return None

    @property
    def public(self) -> View:
        """The cup's game as a spectator sees it. Only `views/private.py` looks at a seat's dice."""
        if (view := self._public.get(self.cup)) is None:
            assert self.table.cups, "a lobby has no game to look at"
            view = self._public[self.cup] = self.table.cups.games[self.cup].view(None)
        return view

    def holds_dice(self, seat: int) -> bool:
        """Whether the seat has dice to look at in this cup, which the whole table knows."""
        return self.table.cups is not None and bool(self.table.cups.games[self.cup].view(seat).dice)

    @property
    def hides_claims(self) -> bool:
        return self.public.hides_claims

    @property
    def is_pop_up(self) -> bool:
        """Whether this answers a tap, and so names buttons where other messages name commands."""
        return self.is_brief and self.tr.can.pop_ups

    @property
    def is_inline(self) -> bool:
        """Whether the table's group is one message that can only be edited."""
        return self.deployment.is_inline(self.table.group)

    @property
    def names_table(self) -> bool:
        """Whether the reader has another table. One that has ended no longer counts among their open ones."""
        return self.tr.open_tables > (0 if self.table.ending else 1)

    def name(self, seat: int) -> Span:
        return Span(self.names[seat], "bold")

    def company(self, seat: int | None) -> Text:
        """What tells this table from a player's others better than a code: its group, or who else plays."""
        if self.group_name and not self.table.duel:
            return self.tr.say("in {group}", group=Span(self.group_name, "talk"))
        others = [name for n, name in enumerate(self.names) if n != seat and not self.table.seats[n].left]
        shown = ", ".join(others[:_NAMES_SHOWN]) + "…" * (len(others) > _NAMES_SHOWN)
        return self.tr.say("with {names}", names=shown) if others else []

    def mover(self, seat: int, move: Event) -> Span:
        return Span(self.mover_name(seat, move), "bold")

    def mover_name(self, seat: int, move: Event) -> str:
        name = self.names[seat]
        return self.tr.words("{name}'s stand-in", name=name) if move.by_stand_in else name

    def button(self, label: str, command: str, style: Style = "") -> Button:
        return Button(label, self._button_start + command, style)

    def buttons(self, keys: Iterable[Key]) -> list[Button]:
        start = self._button_start
        return [Button(label, start + command, style) for label, command, style in keys]

    @property
    def _is_first_turn(self) -> bool:
        return self.turn is not None and not self.table.seats[self.turn.seat].own_turns

    def deadline(self) -> Text:
        """This cup's, as a part of a line: `by 18:53` or `30 seconds left`."""
        tr, deadline = self.tr, clocks.move_by(self.table, self.turn)
        if deadline is None:
            return []
        left = deadline - self.now
        # Unless their device shows local times, a time of day needs the reader's zone.
        if self.table.options.turn < _SHORT_TURN or (tr.zone is None and not tr.can.shows_local_times):
            return tr.say("{duration} left", duration=tr.duration(left, units=1))
        # A phone's zone is guessed from its number, and the group may be quoting another.
        with_zone = tr.can.metered and self.table.group is not None and self._is_first_turn
        time = tr.moment(deadline, self.now, with_day=left > _CLEAR_WITHOUT_DAY, with_zone=with_zone)
        return tr.say("Move by {time}", time=time) if tr.can.metered else tr.say("by {time}", time=time)
