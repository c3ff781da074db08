"""Tables as a host sees them: public facts only."""

from collections.abc import Iterator
from typing import Any

from service.games import game_of
from service.store.store import Store
from service.table import clocks
from service.table.model import Table
from service.table.options import DAY


def recent_tables(store: Store, after: str = "") -> Iterator[Table]:
    """Those that are open, or were finished in the last day."""
    since = store.clock() - DAY
    return (table for table in store.directory.tables(after) if (table.finished_at or since) >= since)


def public_facts(table: Table) -> dict[str, Any]:
    deadline = clocks.move_by(table)
    return {
        "code": table.code,
        "game": table.options.rules.name,
        "status": table.status,
        "round": table.game.round if table.game else 0,
        "moves": table.moves,
        "turn": table.seats[table.turn.seat].name if table.turn else None,
        "claim": _standing_claim(table),
        "deadline": None if deadline is None else round(deadline),
        "winners": [table.seats[seat].name for seat in table.winners],
        "seats": [
            {"name": seat.name, "lives": lives, "away": seat.away}
            for seat, lives in zip(table.seats, table.lives, strict=True)
        ],
    }


def _standing_claim(table: Table) -> str | None:
    claims = table.game.view(None).claims if table.game and table.turn else ()
    return game_of(table).claim_code(claims[-1]) if claims else None
