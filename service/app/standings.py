"""Adding a finished game to its players' scores, and to its group's standings."""

from service.app.context import Context
from service.table.model import Table
from service.table.score import Score, add_result


def record_result(context: Context, table: Table) -> None:
    seated = ((n, context.records.player(seat.player)) for n, seat in enumerate(table.seats) if seat.player)
    players = {n: player for n, player in seated if player}
    add_result(table, {n: player.score for n, player in players.items()})
    if group := context.known_group(table.group):
        add_result(
            table, {n: group.standings.setdefault(player.id, Score()) for n, player in players.items()}
        )
        for n, player in players.items():
            if group.id not in player.ranked_in:
                player.ranked_in.append(group.id)
            group.standings[player.id].name = table.seats[n].name
