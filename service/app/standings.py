"""Adding a finished game to its players' scores, and to its group's standings."""

from service.app.context import Context
from service.app.records import Standing
from service.table.model import Table
from service.table.score import Score, add_result


def record_result(context: Context, table: Table) -> None:
    seated = ((n, context.records.player(seat.player)) for n, seat in enumerate(table.seats) if seat.player)
    players = {n: player for n, player in seated if player}
    if sum(seat.level is None for seat in table.seats) < 2:
        for n, player in players.items():
            player.solo_score = player.solo_score or Score()
            add_result(table, {n: player.solo_score})
        return
    add_result(table, {n: player.score for n, player in players.items()})
    if group := context.known_group(table.group):
        scores = {}
        for n, player in players.items():
            standing = context.records.standing(group.id, player.id) or Standing(group.id, player.id)
            context.records.put(standing)
            scores[n], standing.score.name = standing.score, table.seats[n].name
            if group.id not in player.ranked_in:
                player.ranked_in.append(group.id)
        add_result(table, scores)
