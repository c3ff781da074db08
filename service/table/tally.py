"""Counting bluffs and catches for the recap and the standings."""

from engine.events import AnyCall, AnyClaim, GameEvent
from engine.games import Game as GameState
from service.table.history import is_recorded
from service.table.model import Bluff, Catch, Table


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
            if own and (table.best_catch is None or answered.size > table.best_catch.bluff.size):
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
    if table.boldest is None or bluff.size > table.boldest.size:
        table.boldest = bluff
