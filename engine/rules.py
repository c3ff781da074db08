"""What every game offers, and the parts of a game's life that all of them share."""

from typing import ClassVar, Self

from msgspec import Struct
from msgspec.structs import replace

from engine.dice import Dice, Roller
from engine.events import Dealt, GameEvent, GameOver, KnockedOut, Left, Penalised
from engine.moves import Bid, Claim, Illegal, Move
from engine.seats import Lives, after_losing, first_live_from, leaders, live_seats

Events = tuple[GameEvent, ...]


class BaseView(Struct, frozen=True, kw_only=True):
    """What one seat may know. With `seat` None it is what a spectator may know."""

    takes_bids: ClassVar[bool] = False

    seat: int | None
    dice: Dice
    lives: Lives
    round: int
    turn: int
    winners: tuple[int, ...] | None

    def legal_moves(self) -> list[Move]:
        """The moves open to the seat on turn. They never depend on hidden dice."""
        raise NotImplementedError

    def bluff_size(self, move: Move) -> float | None:
        """How bold a lie the viewer's `move` is, from 0 (none) to 1; None if it claims nothing."""
        raise NotImplementedError

    @property
    def hides_claims(self) -> bool:
        """Players must remember the standing claim, as they are told it only once."""
        return False

    def honest_claim(self) -> Move | Illegal:
        """The claim that names the viewer's own dice."""
        return Illegal.OTHER_GAME

    def check_quantity(self, quantity: int) -> Illegal | None:
        """Why no bid of that quantity can be made now."""
        return Illegal.OTHER_GAME

    def can_be_claimed(self, claim: Claim | Bid) -> bool:
        """At some point of this round."""
        raise NotImplementedError

    def has_reached(self, claim: Claim | Bid) -> bool:
        """Whether the standing claim is that or higher."""
        raise NotImplementedError


class BaseGame(Struct, frozen=True, kw_only=True, omit_defaults=True, tag_field="game"):
    """An immutable game. A subclass supplies `view`, `_dealt` and `_play`."""

    lives: Lives
    round: int = 0
    turn: int = 0
    winners: tuple[int, ...] | None = None
    """None until the game is over."""

    def view(self, seat: int | None) -> BaseView:
        """The one way for hidden dice to leave the engine while they matter."""
        raise NotImplementedError

    def all_dice(self) -> tuple[Dice, ...]:
        """Every cup on the table, for a record that stays shut until the game is over."""
        raise NotImplementedError

    def play(self, seat: int, move: Move, roll: Roller) -> tuple[Self, Events] | Illegal:
        if self.winners is not None:
            return Illegal.GAME_OVER
        if seat != self.turn:
            return Illegal.NOT_YOUR_TURN
        return self._play(move, roll)

    def deal(self, opener: int, roll: Roller) -> tuple[Self, Events]:
        """Start the next round, dropping the one in progress."""
        game = replace(self, round=self.round + 1, turn=first_live_from(self.lives, opener))
        return game._dealt(roll), (Dealt(game.round, game.turn),)

    def penalise(self, roll: Roller) -> tuple[Self, Events]:
        """The seat on turn loses a life, and the round is dealt again."""
        return self._lose(self.turn, 1, Penalised(self.turn), roll)

    def leave(self, seat: int, roll: Roller) -> tuple[Self, Events]:
        """Take a live seat out. The round is void, so nobody pays for a claim made by or to it."""
        game = replace(self, lives=after_losing(self.lives, seat, self.lives[seat]))
        game, events = game.finish() if len(live_seats(game.lives)) < 2 else game.deal(self.turn, roll)
        return game, (Left(seat), *events)

    def finish(self) -> tuple[Self, Events]:
        """End the game as it stands: most lives wins."""
        winners = leaders(self.lives)
        return replace(self, winners=winners), (GameOver(winners),)

    def _lose(self, loser: int, cost: int, cause: GameEvent, roll: Roller) -> tuple[Self, Events]:
        game = replace(self, lives=after_losing(self.lives, loser, cost))
        out = () if game.lives[loser] else (KnockedOut(loser),)
        over = len(live_seats(game.lives)) < 2 or (bool(out) and self._ends_with_first_out())
        game, events = game.finish() if over else game.deal(loser, roll)
        return game, (cause, *out, *events)

    def _ends_with_first_out(self) -> bool:
        return False

    def _dealt(self, roll: Roller) -> Self:
        raise NotImplementedError

    def _play(self, move: Move, roll: Roller) -> tuple[Self, Events] | Illegal:
        raise NotImplementedError
