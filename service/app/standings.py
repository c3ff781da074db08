"""Wins, bluff and catch rates, and ratings. They change only when a game has been played out."""

from msgspec.structs import astuple
from openskill.models import PlackettLuce, PlackettLuceRating

from service.app.context import Context
from service.app.records import Standing
from service.chat.views.overview import Score
from service.table.model import Table, Tally

_MODEL = PlackettLuce()


def record_result(context: Context, table: Table) -> None:
    players = {
        n: p
        for n, seat in enumerate(table.seats)
        if seat.player and (p := context.records.player(seat.player))
    }
    _count(table, {n: player.standing for n, player in players.items()})
    if group := context.known_group(table.group):
        _count(table, {n: group.standings.setdefault(player.id, Standing()) for n, player in players.items()})
        for n, player in players.items():
            if group.id not in player.ranked_in:
                player.ranked_in.append(group.id)
            group.standings[player.id].name = table.seats[n].name


def score(standing: Standing) -> Score:
    # A newcomer stands at 1000. The rating is cautious, so one lucky game does not top the list.
    rating = round(_rating(standing).ordinal(alpha=24, target=1000))
    return Score(standing.name, standing.games, standing.wins, standing.tally, rating)


def _rating(standing: Standing | None) -> PlackettLuceRating:
    return _MODEL.rating(*standing.skill) if standing and standing.skill else _MODEL.rating()


def _count(table: Table, standings: dict[int, Standing]) -> None:
    """Computer players take part as newcomers, and keep no standing."""
    teams = [[_rating(standings.get(seat))] for seat in range(len(table.seats))]
    rated = _MODEL.rate(teams, scores=[float(lives) for lives in table.lives])
    for seat, standing in standings.items():
        standing.games += 1
        standing.wins += seat in table.winners
        counts = zip(astuple(standing.tally), astuple(table.seats[seat].tally), strict=True)
        standing.tally = Tally(*map(sum, counts))
        standing.skill = (round(rated[seat][0].mu, 3), round(rated[seat][0].sigma, 3))
