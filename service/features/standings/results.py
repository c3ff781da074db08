"""A circle's standings: adding a finished game to them, and taking a forgotten player out."""

from datetime import UTC, datetime, timedelta
from itertools import permutations

from service.app.context import Context
from service.app.records import Career, Player
from service.chat.read_state import Results, SeatResult
from service.features.standings.records import Standing, ranking_of, standing_of, top_standings
from service.table.model import Table
from service.table.quiet import zone_info
from service.table.score import Score, add_result, combined


def seasons(context: Context, circle: str) -> tuple[str, str]:
    """This month and the last, by the clocks of the circle's group or else of the host."""
    group = context.known_group(circle)
    zone = (group and group.zone) or context.deployment.zone
    today = datetime.fromtimestamp(context.now, zone_info(zone) if zone else UTC)
    return f"{today:%Y-%m}", f"{today.replace(day=1) - timedelta(days=1):%Y-%m}"


def record_result(context: Context, table: Table) -> None:
    # Neither removing the last rival nor arranged dice are a way to climb the standings.
    if table.ending != "played" or table.won_by_removal or table.script:
        return
    seated = ((n, context.records.player(seat.player)) for n, seat in enumerate(table.seats) if seat.player)
    players = {n: player for n, player in seated if player}
    if sum(seat.level is None for seat in table.seats) < 2:
        for n, player in players.items():
            player.solo_score = player.solo_score or Score()
            add_result(table, {n: player.solo_score})
        return
    for player in players.values():
        player.score = player.score or Score()
    add_result(table, {n: player.score for n, player in players.items() if player.score})
    season = seasons(context, table.circle)[0]
    old_leader = _leader(context, table.circle, season)
    all_time, this_season = (_standings(context, table, players, each) for each in ("", season))
    before = {n: standing.score.rating for n, standing in this_season.items()}
    for standings in (all_time, this_season):
        add_result(table, {n: standing.score for n, standing in standings.items()})
    _count_rivalries(table, all_time)
    results = {
        n: SeatResult(standing.score.rating, standing.score.rating - before[n], all_time[n].streak)
        for n, standing in this_season.items()
    }
    leader = _leader(context, table.circle, season)
    seat = next((n for n, player in players.items() if player.id == leader), None)
    context.records.read_state(table.code).results = Results(season, results, seat, leader != old_leader)


def _standings(
    context: Context, table: Table, players: dict[int, Player], season: str
) -> dict[int, Standing]:
    found = {}
    for n, player in players.items():
        standing = standing_of(context.records, ranking_of(table.circle, season), player.id)
        found[n] = standing = standing or Standing(table.circle, player.id, season=season)
        standing.score.name = table.seats[n].name
        context.records.put(standing)
        if standing.kept_for:
            _note_in_career(context, player, standing.ranking, context.now + standing.kept_for)
        elif table.circle not in player.ranked_in:
            player.ranked_in.append(table.circle)
    return found


def _note_in_career(context: Context, player: Player, ranking: str, expires: float) -> None:
    career = context.records.get(Career, player.id) or Career(player.id)
    others = {each: at for each, at in career.rankings.items() if at > context.now and each != ranking}
    career.rankings = others | {ranking: expires}
    context.records.put(career)


def _count_rivalries(table: Table, standings: dict[int, Standing]) -> None:
    for n, standing in standings.items():
        standing.streak = standing.streak + 1 if n in table.winners else 0
    for (n, own), (other, rival) in permutations(standings.items(), 2):
        above, below = own.against.get(rival.player, (0, 0))
        lead = table.places[other] - table.places[n]
        own.against[rival.player] = above + (lead > 0), below + (lead < 0)


def _leader(context: Context, circle: str, season: str) -> str | None:
    # More than one, as the game in hand may have pushed the stored leader down.
    best = top_standings(context.records, ranking_of(circle, season), 13)
    return best[0].player if best else None


def latest_circle(context: Context, player: Player) -> str | None:
    career = context.records.get(Career, player.id)
    rankings = [*player.ranked_in, *(career.rankings if career else ())]
    return rankings[-1].partition("@")[0] if rankings else None


def merge_results(context: Context, player: Player, other: Player) -> None:
    """`other` has turned out to be `player`, who gets one line in each of their standings."""
    if other.score:
        player.score = combined(player.score or Score(), other.score)
    if other.solo_score:
        player.solo_score = combined(player.solo_score or Score(), other.solo_score)
    theirs = context.records.get(Career, other.id)
    for ranking in (*other.ranked_in, *(theirs.rankings if theirs else ())):
        if standing := standing_of(context.records, ranking, other.id):
            _merge_standing(context, player.id, standing)
    player.ranked_in = list(dict.fromkeys([*other.ranked_in, *player.ranked_in]))


def _merge_standing(context: Context, player_id: str, old: Standing) -> None:
    own = standing_of(context.records, old.ranking, player_id) or Standing(
        old.circle, player_id, season=old.season
    )
    own.score, own.streak = combined(own.score, old.score), max(own.streak, old.streak)
    own.against.pop(old.player, None)
    for rival in filter(None, (standing_of(context.records, old.ranking, each) for each in old.against)):
        if rival is not own:
            above, below = map(
                sum, zip(old.against[rival.player], own.against.get(rival.player, (0, 0)), strict=True)
            )
            own.against[rival.player], rival.against[player_id] = (above, below), (below, above)
            rival.against.pop(old.player, None)
    context.records.drop(old)
    context.records.put(own)


def erase_results(context: Context, player: Player) -> None:
    career = context.records.get(Career, player.id)
    for ranking in (*player.ranked_in, *(career.rankings if career else ())):
        if standing := standing_of(context.records, ranking, player.id):
            context.records.drop(standing)
            for rival in filter(
                None, (standing_of(context.records, ranking, each) for each in standing.against)
            ):
                rival.against.pop(player.id, None)
