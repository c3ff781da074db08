"""A circle's standings: adding a finished game to them, and taking a forgotten player out."""

from datetime import UTC, datetime, timedelta
from itertools import permutations

from service.app.context import Context
from service.app.records import Career, Player
from service.chat.read_state import Results, SeatResult
from service.features.standings.circles import circle_at, circle_for, rankings_of
from service.features.standings.records import (
    GAMES_DATED,
    Standing,
    ranking_of,
    rivals_of,
    standing_of,
    top_standings,
)
from service.table.model import Table
from service.table.quiet import zone_info
from service.table.score import Outcome, Score, add_result, combined, rated_outcome


def seasons(context: Context, circle: str) -> tuple[str, str]:
    """This month and the last, by the circle's clocks."""
    zone = circle_at(context, circle).zone
    today = datetime.fromtimestamp(context.now, zone_info(zone) if zone else UTC)
    return f"{today:%Y-%m}", f"{today.replace(day=1) - timedelta(days=1):%Y-%m}"


def record_result(context: Context, table: Table) -> None:
    outcome = rated_outcome(table)
    if len(outcome.places) < 2:
        return
    seated = ((n, context.records.player(who)) for n in outcome.places if (who := table.seats[n].player))
    players = {n: player for n, player in seated if player}
    if sum(table.seats[n].level is None for n in outcome.places) < 2:
        for n, player in players.items():
            player.solo_score = player.solo_score or Score()
            add_result(table, outcome, {n: player.solo_score})
        return
    for player in players.values():
        player.score = player.score or Score()
    add_result(table, outcome, {n: player.score for n, player in players.items() if player.score})
    _count_in_circle(context, table, outcome, players)


def _count_in_circle(context: Context, table: Table, outcome: Outcome, players: dict[int, Player]) -> None:
    circle = circle_for(context, table)
    season = seasons(context, circle)[0]
    old_leaders = _leaders(context, circle, season)
    all_time, this_season = (_standings(context, table, circle, players, each) for each in ("", season))
    before = {n: standing.score.rating for n, standing in this_season.items()}
    for standings in (all_time, this_season):
        add_result(table, outcome, {n: standing.score for n, standing in standings.items()})
    _count_rivalries(outcome, all_time, context.now)
    results = {
        n: SeatResult(standing.score.rating, standing.score.rating - before[n], all_time[n].streak)
        for n, standing in this_season.items()
    }
    leaders = _leaders(context, circle, season)
    seat = next((n for n, player in players.items() if player.id in leaders), None)
    context.records.read_state(table.code).results = Results(
        season, results, seat, leaders != old_leaders, circle, is_lead_shared=len(leaders) > 1
    )


def _standings(
    context: Context, table: Table, circle: str, players: dict[int, Player], season: str
) -> dict[int, Standing]:
    found = {}
    for n, player in players.items():
        standing = standing_of(context.records, ranking_of(circle, season), player.id)
        found[n] = standing = standing or Standing(circle, player.id, season=season)
        standing.score.name = table.seats[n].name
        context.records.put(standing)
        if standing.kept_for:
            _note_in_career(context, player, standing.ranking, context.now + standing.kept_for)
        elif circle not in player.ranked_in:
            player.guest_in = [each for each in player.guest_in if each != circle]
            (player.ranked_in if table.group else player.guest_in).append(circle)
    return found


def _note_in_career(context: Context, player: Player, ranking: str, expires: float) -> None:
    career = context.records.get(Career, player.id) or Career(player.id)
    others = {each: at for each, at in career.rankings.items() if at > context.now and each != ranking}
    career.rankings = others | {ranking: expires}
    context.records.put(career)


def _count_rivalries(outcome: Outcome, standings: dict[int, Standing], now: float) -> None:
    for n, standing in standings.items():
        standing.streak = standing.streak + 1 if n in outcome.winners else 0
        standing.played_at = [*standing.played_at, now][-GAMES_DATED:]
    for (n, own), (other, rival) in permutations(standings.items(), 2):
        above, below = own.against.get(rival.player, (0, 0))
        lead = outcome.places[other] - outcome.places[n]
        own.against[rival.player] = above + (lead > 0), below + (lead < 0)


def _leaders(context: Context, circle: str, season: str) -> set[str]:
    """The ids of all who share the season's best rating."""
    # More than a full table, as the game in hand may have pushed the stored leaders down.
    best = top_standings(context.records, ranking_of(circle, season), 14)
    return {each.player for each in best if each.score.rating == best[0].score.rating}


def merge_results(context: Context, player: Player, other: Player) -> None:
    """`other` has turned out to be `player`, who gets one line in each of their standings."""
    if other.score:
        player.score = combined(player.score or Score(), other.score)
    if other.solo_score:
        player.solo_score = combined(player.solo_score or Score(), other.solo_score)
    for ranking in rankings_of(context, other):
        if standing := standing_of(context.records, ranking, other.id):
            _merge_standing(context, player.id, standing)
    player.ranked_in = list(dict.fromkeys([*other.ranked_in, *player.ranked_in]))
    player.guest_in = list(dict.fromkeys([*other.guest_in, *player.guest_in]))


def _merge_standing(context: Context, player_id: str, old: Standing) -> None:
    own = standing_of(context.records, old.ranking, player_id) or Standing(
        old.circle, player_id, season=old.season
    )
    own.streak = _merged_streak(own, old)
    own.score = combined(own.score, old.score)
    own.played_at = sorted([*own.played_at, *old.played_at])[-GAMES_DATED:]
    own.against.pop(old.player, None)
    for rival in rivals_of(context.records, old):
        if rival is not own:
            theirs, ours = old.against[rival.player], own.against.get(rival.player, (0, 0))
            above, below = theirs[0] + ours[0], theirs[1] + ours[1]
            own.against[rival.player], rival.against[player_id] = (above, below), (below, above)
            rival.against.pop(old.player, None)
    context.records.drop(old)
    context.records.put(own)


def _merged_streak(*standings: Standing) -> int:
    """The wins since the latest loss of either. A game that has no date is older than all that have one."""
    lost = [each for each in standings if each.score.games > each.streak]
    dated = [each.played_at[-each.streak - 1] for each in lost if len(each.played_at) > each.streak]
    if dated:
        wins = (at for each in standings for at in each.played_at[::-1][: each.streak])
        return sum(at > max(dated) for at in wins)
    return max(each.streak for each in standings) if lost else sum(each.streak for each in standings)


def erase_results(context: Context, player: Player) -> None:
    for ranking in rankings_of(context, player):
        if standing := standing_of(context.records, ranking, player.id):
            context.records.drop(standing)
            for rival in rivals_of(context.records, standing):
                rival.against.pop(player.id, None)
