"""Circles: the people who share standings. Other features may call all that is public here.

A group is a circle, and its id is the group's. So is a chat with inline messages. Any other circle is
named after the first table that counted in it.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from service.app.context import Context
from service.app.records import CIRCLE_KEPT, Career, Group, Player
from service.chat.deployment import hashed_address
from service.features.standings.records import SEASON_KEPT, Standing, standing_of, top_standings
from service.table.model import Table
from service.table.names import distinct_name

_MOST_COMPARED = 10


class Circle(NamedTuple):
    id: str
    key: str
    """Stands for it in a button or a path, as its id may hold an address or a table's code."""
    group: Group | None
    zone: str | None
    """Its group's, or else the host's."""


def circle_at(context: Context, circle_id: str) -> Circle:
    group, deployment = context.known_group(circle_id), context.deployment
    return Circle(circle_id, _key(context, circle_id), group, (group and group.zone) or deployment.zone)


def circles_of(context: Context, player: Player, most: int = 8) -> list[Circle]:
    """The player's circles, starting with the one in which they played last."""
    return [circle_at(context, each) for each in _circle_ids(context, player)[:most]]


def with_key(context: Context, player: Player, key: str) -> Circle | None:
    """The circle that has this key, if the player is in it."""
    own = _circle_ids(context, player)
    return next((circle_at(context, each) for each in own if _key(context, each) == key), None)


def members(context: Context, circle_id: str, most: int = 100) -> dict[str, str]:
    """The present names of a circle's members by their ids, the best rated first."""
    return present_names(context, top_standings(context.records, circle_id, most))


def circle_for(context: Context, table: Table) -> str:
    """The id of the circle in which the table has counted, or would count now.

    With no group, that is one in which over half of its people have played together: of several, the one
    where most of them have, and then the one where they did so last. Otherwise it begins a circle.
    """
    if table.group and not context.deployment.is_inline(table.group):
        return table.group
    if results := context.records.read_state(table.code).results:
        return results.circle or table.circle
    if (inline := context.known_group(table.group)) and inline.circle:
        return inline.circle
    seated = (context.records.player(seat.player) for seat in table.seats if seat.player)
    players = [player for player in seated if player]
    enough = max(2, len(players) // 2 + 1)
    shared = Counter(circle for player in players for circle in _circle_ids(context, player))
    meetings = {
        circle: _meeting(context, circle, players)
        for circle, count in shared.most_common(_MOST_COMPARED)
        if count >= enough
    }
    best = max(meetings, key=meetings.__getitem__, default=None)
    return best if best and meetings[best][0] >= enough else table.circle


def present_names(context: Context, standings: Iterable[Standing]) -> dict[str, str]:
    """By player, distinct and marked as theirs. Of two with one name, whoever played under it keeps it."""
    last = {each.player: each.score.name for each in standings}
    players = {who: context.records.player(who) or Player(who) for who in last}
    wanted = {who: player.shown_name or last[who] for who, player in players.items()}
    names: dict[str, str] = {}
    for who in sorted(players, key=lambda who: (wanted[who] != last[who], who)):
        names[who] = distinct_name(wanted[who], names.values())
    return {who: player.marked(names[who]) if player.uid else names[who] for who, player in players.items()}


def rankings_of(context: Context, player: Player) -> list[str]:
    """Every list of standings that the player is in. Those of their latest game come last."""
    career = context.records.get(Career, player.id)
    expiries = career.rankings if career else {}
    in_order = sorted(
        expiries, key=lambda each: expiries[each] - (SEASON_KEPT if "@" in each else CIRCLE_KEPT)
    )
    return [*player.ranked_in, *player.guest_in, *in_order]


def _circle_ids(context: Context, player: Player) -> list[str]:
    return list(dict.fromkeys(each.partition("@")[0] for each in reversed(rankings_of(context, player))))


def _key(context: Context, circle_id: str) -> str:
    return hashed_address(circle_id, context.deployment.hash_key)[-10:]


def _meeting(context: Context, circle: str, players: Sequence[Player]) -> tuple[int, float]:
    """How many of the players have met one another in that circle, and when two or more of them last did."""
    standings = [each for player in players if (each := standing_of(context.records, circle, player.id))]
    met = [each for each in standings if any(other.player in each.against for other in standings)]
    games = Counter(at for each in met for at in set(each.played_at))
    return len(met), max((at for at, count in games.items() if count > 1), default=0.0)
