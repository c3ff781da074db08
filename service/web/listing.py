"""Tables as a host sees them: public facts only."""

from collections.abc import Iterator
from typing import Any

from engine.cups import COLOURS
from engine.games import View
from service.games import game_of
from service.store.store import Store
from service.table import clocks
from service.table.model import Table
from service.table.options import DAY


def recent_tables(store: Store, after: str = "") -> Iterator[Table]:
    """The tables that are open, or were finished in the last day."""
    since = store.clock() - DAY
    return (table for table in store.directory.tables(after) if (table.finished_at or since) >= since)


def public_facts(table: Table) -> dict[str, Any]:
    deadline = clocks.move_by(table, table.turn)
    cups = (
        [_cup_facts(table, table.cups.games[cup].view(None), cup) for cup in table.waiting]
        if table.cups
        else []
    )
    first = cups[0] if cups else {"round": table.game.round if table.game else 0, "turn": None, "claim": None}
    return {
        "code": table.code,
        "game": table.options.rules.name,
        "status": table.status,
        "round": first["round"],
        "moves": table.moves,
        "turn": first["turn"],
        "claim": first["claim"],
        "cups": cups,
        "deadline": None if deadline is None else round(deadline),
        "winners": [table.seats[seat].name for seat in table.winners],
        "seats": [
            {"name": seat.name, "lives": lives, "away": seat.away}
            for seat, lives in zip(table.seats, table.lives, strict=True)
        ],
    }


def _cup_facts(table: Table, view: View, cup: int) -> dict[str, Any]:
    claim = game_of(table).claim_code(view.claims[-1]) if view.claims else None
    return {"cup": COLOURS[cup], "round": view.round, "turn": table.seats[view.turn].name, "claim": claim}
