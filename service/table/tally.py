"""Counting bluffs and catches for the recap and the standings."""

from engine.events import AnyCall, AnyClaim, GameEvent
from engine.games import Game as GameState
from service.table.history import is_recorded
from service.table.model import Bluff, Catch, Table

_WORTH_AN_AWARD = 0.15
"""The smallest bluff that a result names. In Mia that is three ranks above the roll."""


def count_move(table: Table, game: GameState, event: GameEvent, bluff_size: float | None, own: bool) -> None:
    """`game` is as it was before the move. A move that is not `own` is not held against a seat."""
    seat, tally = game.turn, table.seats[game.turn].tally
    answered = table.open_bluffs.pop(event.cup, None)
    if isinstance(event, AnyCall):
        if own:
            tally.calls += 1
            tally.catches += event.loser != seat
        if answered and event.loser == event.claim.seat:
            _note_boldest(table, answered, got_through=False)
            if own and _beats(answered, table.best_catch.bluff if table.best_catch else None):
                table.best_catch = Catch(seat, answered)
    elif answered:
        _note_boldest(table, answered, got_through=True)
    if bluff_size is not None and isinstance(event, AnyClaim):
        if own:
            tally.claims += 1
            tally.bluffs += bluff_size > 0
        if bluff_size > 0:
            dice = game.all_dice() if is_recorded(table) else ()
            table.open_bluffs[event.cup] = Bluff(event, game.round, round(bluff_size, 3), own, dice)


def _note_boldest(table: Table, bluff: Bluff, got_through: bool) -> None:
    if not bluff.own:
        return
    table.seats[bluff.claim.seat].tally.got_through += got_through
    if _beats(bluff, table.boldest):
        table.boldest = bluff


def _beats(bluff: Bluff, best: Bluff | None) -> bool:
    return bluff.size >= _WORTH_AN_AWARD and (best is None or bluff.size > best.size)
