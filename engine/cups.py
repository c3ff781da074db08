"""Several rounds at once. Each cup is an ordinary game, and all of them share the lives."""

from collections.abc import Sequence
from typing import Self

from msgspec import Struct
from msgspec.structs import replace

from engine.dice import Roller
from engine.events import AnyClaim, KnockedOut, Left, Voided
from engine.games import Game, Rules
from engine.moves import Illegal, Move
from engine.rules import Events
from engine.seats import Lives

COLOURS = ("red", "blue", "green", "yellow", "purple", "orange")


class Cups(Struct, frozen=True, omit_defaults=True):
    games: tuple[Game, ...]
    put_away: tuple[int, ...] = ()
    """Cups that have had their last round."""

    @classmethod
    def start(cls, rules: Rules, seats: int, count: int, opener: int, roll: Roller) -> tuple[Self, Events]:
        """The openers are spread evenly round the table, from `opener` on."""
        started = [rules.start(seats, (opener + cup * seats // count) % seats, roll) for cup in range(count)]
        events = (event for cup, (_, dealt) in enumerate(started) for event in _marked(dealt, cup))
        return cls(tuple(game for game, _ in started)), tuple(events)

    @property
    def lives(self) -> Lives:
        return self.games[0].lives

    @property
    def winners(self) -> tuple[int, ...] | None:
        return self.games[0].winners

    @property
    def in_play(self) -> list[int]:
        return [cup for cup in range(len(self.games)) if cup not in self.put_away]

    def play(
        self, cup: int, seat: int, move: Move, roll: Roller, by_stand_in: bool = False
    ) -> tuple[Self, Events] | Illegal:
        is_in_play = 0 <= cup < len(self.games) and cup not in self.put_away
        outcome = self.games[cup].play(seat, move, roll) if is_in_play else Illegal.GAME_OVER
        if isinstance(outcome, Illegal):
            return outcome
        game, (made, *results) = outcome
        made = replace(made, cup=cup, by_stand_in=by_stand_in)
        if isinstance(made, AnyClaim):
            game = replace(game, claims=(*game.claims[:-1], made))
        return self._after(cup, game, (made, *results), roll)

    def penalise(self, waiting: Sequence[int], roll: Roller) -> tuple[Self, Events]:
        """One life for all the cups that wait for a seat. It opens the first again, and the rest move on."""
        first, *others = waiting
        game, events = self.games[first].penalise(roll)
        cups, events = self._after(first, game, events, roll)
        if any(isinstance(event, KnockedOut) for event in events):
            return cups, events
        cups, voided = cups._void(others, roll, seats_on=1)
        return cups, events + voided

    def leave(self, seat: int, roll: Roller) -> tuple[Self, Events]:
        cup = self.in_play[0]
        game, events = self.games[cup].leave(seat, roll)
        return self._after(cup, game, events, roll)

    def deal_again(self, roll: Roller) -> tuple[Self, Events]:
        """Every round in play is dropped with no loser, and whoever was on turn opens the next."""
        cups, (_, *dealt) = self._void(self.in_play, roll)
        return cups, tuple(dealt)

    def finish(self) -> tuple[Self, Events]:
        game, events = self.games[0].finish()
        return self._with(0, game), events

    def without_new_round(self, cup: int) -> Self:
        """Put away a cup that has just been dealt."""
        game = self.games[cup]
        return replace(self._with(cup, replace(game, round=game.round - 1)), put_away=(*self.put_away, cup))

    def _with(self, cup: int, game: Game) -> Self:
        if len(self.games) == 1:
            return replace(self, games=(game,))
        games = [
            game if n == cup else replace(other, lives=game.lives, winners=game.winners)
            for n, other in enumerate(self.games)
        ]
        return replace(self, games=tuple(games))

    def _after(self, cup: int, game: Game, events: Events, roll: Roller) -> tuple[Self, Events]:
        cups, events = self._with(cup, game), _marked(events, cup)
        if game.winners is None and not {KnockedOut, Left}.isdisjoint(map(type, events)):
            # The other rounds may hold that seat's dice, or a claim made by or to it.
            cups, voided = cups._void([other for other in self.in_play if other != cup], roll)
            events += voided
        return cups, events

    def _void(self, which: Sequence[int], roll: Roller, seats_on: int = 0) -> tuple[Self, Events]:
        cups = self
        events: Events = (Voided(tuple(which)),) if which else ()
        for cup in which:
            game, dealt = cups.games[cup].deal(cups.games[cup].turn + seats_on, roll)
            cups, events = cups._with(cup, game), events + _marked(dealt, cup)
        return cups, events


def _marked(events: Events, cup: int) -> Events:
    """A game makes its events for the first cup."""
    return tuple([replace(event, cup=cup) for event in events]) if cup else events
