"""A seat's decisions in a game, each with what the seat knew then, rebuilt from the game's history."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from engine.dice import Dice
from engine.events import (
    AnyCall,
    AnyClaim,
    BidPlaced,
    CalzaCalled,
    Claimed,
    ClaimedTooLow,
    CupLifted,
    CupsLifted,
    Dealt,
    Event,
    Palifico,
    Rolled,
    RolledForMia,
    lives_after,
)
from engine.games import Rules, View
from engine.liars import Liars
from engine.mia import Mia, MiaRules
from engine.moves import Blind, Call, Calza, Claim, Move, Roll
from engine.perudo import Perudo, PerudoRules
from engine.seats import Lives


class Recorded(NamedTuple):
    """An event of a game that is over, with the hidden dice that were kept of it."""

    event: Event
    drawn: Dice = ()
    """What was rolled just before it."""
    behind: tuple[Dice, ...] = ()
    """For a claim, every cup on the table."""


class Decision(NamedTuple):
    cup: int
    known: View
    """The seat's own view, so it holds no dice of anyone else."""
    move: Move


class _Made(NamedTuple):
    """A move, with the lives and the claims that stood before it."""

    move: Move
    lives: Lives
    claims: tuple[Any, ...]


@dataclass
class _Round:
    cup: int
    number: int
    is_palifico: bool
    claims: tuple[AnyClaim, ...] = ()
    made: list[_Made] = field(default_factory=list)
    """The seat's own moves."""
    rolls: dict[int, Dice] = field(default_factory=dict)
    """In Mia: the seat's dice at each of its turns, by the number of claims before that turn."""
    own_dice: Dice = ()
    """In the bidding games: what is under the seat's cup."""
    is_forced: bool = False
    """A Mia was rolled in the open, so there is nothing to decide."""


def decisions(rules: Rules, seats: int, history: Iterable[Recorded], seat: int) -> Iterator[Decision]:
    """The seat's own decisions, but for those whose dice a sealed table has kept secret."""
    for played in _rounds(rules, seats, history, seat):
        for made in played.made:
            if view := _view(rules, seats, played, made, seat):
                yield Decision(played.cup, view, made.move)


def _rounds(rules: Rules, seats: int, history: Iterable[Recorded], seat: int) -> list[_Round]:
    lives, rounds, in_play = (rules.starting_lives,) * seats, [], dict[int, _Round]()
    before = None
    for recorded in history:
        event = recorded.event
        if isinstance(event, Dealt):
            in_play[event.cup] = _Round(event.cup, event.round, isinstance(before, Palifico))
            rounds.append(in_play[event.cup])
        elif played := in_play.get(event.cup):
            mover, move = _move_in(event)
            if move and mover == seat and not (event.by_stand_in or played.is_forced):
                played.made.append(_Made(move, lives, played.claims))
            _note_dice(played, seat, recorded)
            played.claims += (event,) if isinstance(event, AnyClaim) else ()
            played.is_forced |= isinstance(event, RolledForMia)
        lives, before = lives_after(lives, event), event
    return rounds


def _move_in(event: Event) -> tuple[int | None, Move | None]:
    """Who made the move that the event tells of, and which."""
    match event:
        case Claimed(seat, blind=True):
            return seat, Blind()
        case Claimed(seat, rank) | ClaimedTooLow(seat, rank):
            return seat, Claim(rank)
        case BidPlaced(seat, bid):
            return seat, bid
        case Rolled(seat) | RolledForMia(seat):
            return seat, Roll()
        case CalzaCalled(caller):
            return caller, Calza()
    return (event.caller, Call()) if isinstance(event, AnyCall) else (None, None)


def _note_dice(played: _Round, seat: int, recorded: Recorded) -> None:
    turn, (event, drawn, behind) = len(played.claims), recorded
    match event:
        case Rolled() if event.seat == seat and drawn:
            played.rolls[turn] = drawn
        case Claimed(blind=False) if event.seat == seat and behind:
            played.rolls[turn] = behind[0]
        case CupLifted(claim=claim) if claim.seat == seat and not claim.blind:
            played.rolls[turn - 1] = divmod(event.shown, 10)
        case BidPlaced() if behind:
            played.own_dice = behind[seat]
        case CupsLifted() | CalzaCalled():
            played.own_dice = event.cups[seat]


def _view(rules: Rules, seats: int, played: _Round, made: _Made, seat: int) -> View | None:
    """None if the dice that the seat saw are not on record."""
    known: dict[str, Any] = {"lives": made.lives, "round": played.number, "turn": seat, "claims": made.claims}
    if isinstance(rules, MiaRules):
        if isinstance(made.move, Roll | Call):
            return Mia(rules=rules, **known).view(seat)
        dice = played.rolls.get(len(made.claims))
        return Mia(rules=rules, cup=dice, seen_by=seat, rolled=True, **known).view(seat) if dice else None
    if not played.own_dice:
        return None
    known["cups"] = tuple(played.own_dice if each == seat else () for each in range(seats))
    if isinstance(rules, PerudoRules):
        return Perudo(rules=rules, palifico=played.is_palifico, **known).view(seat)
    return Liars(rules=rules, **known).view(seat)
