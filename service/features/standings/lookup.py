"""What `/stats` and the page both show: which circle, its lists, and what other features add."""

from itertools import chain

from msgspec.structs import replace

from service.app.context import Context
from service.app.feature import StatsQuery
from service.app.records import Player
from service.chat.narrator.notices import Notice
from service.chat.text import Text, lines, paragraphs
from service.chat.translator import Translator
from service.features.standings import circles, views
from service.features.standings.records import ranking_of, standing_of, top_standings
from service.features.standings.results import seasons
from service.table.model import Table


def circle_shown(context: Context, player: Player, table: Table | None) -> str | None:
    """The table's circle, or else the player's latest. Sitting with a circle's members does not open it."""
    circle = circles.circle_for(context, table) if table else None
    is_open = table and circle and (circle == table.circle or standing_of(context.records, circle, player.id))
    if circle and is_open and top_standings(context.records, circle, 1):
        return circle
    return next((each.id for each in circles.circles_of(context, player, 1)), None)


def titled_circles(context: Context, player: Player, tr: Translator) -> list[tuple[circles.Circle, str]]:
    """The player's circles, each with the names of its other members. Those are none if all are forgotten."""
    found = []
    for circle in circles.circles_of(context, player):
        names = circles.members(context, circle.id, views.NAMED_IN_A_TITLE + 2)
        others = [name for member, name in names.items() if member != player.id]
        found.append((circle, views.circle_title(tr, others) if others else ""))
    return found


def lists_of(context: Context, circle: str) -> views.Lists:
    """The best of this month, of the last, and of all time, under their present names."""
    months = seasons(context, circle)
    tops = [top_standings(context.records, ranking_of(circle, each), views.SHOWN) for each in (*months, "")]
    names = circles.present_names(context, chain(*tops))
    scores = ({each.player: replace(each.score, name=names[each.player]) for each in top} for top in tops)
    return views.Lists(*months, *scores)


def added_below(query: StatsQuery) -> Notice:
    """What other features show below the standings."""
    parts = [each.below_standings(query) for each in query.context.features if each.below_standings]
    return Notice(paragraphs(*(part.text for part in parts)), [row for part in parts for row in part.buttons])


def added_about(query: StatsQuery, player_id: str, name: str) -> Text:
    """What other features know of one member."""
    hooks = (each.about_player for each in query.context.features if each.about_player)
    return lines(*(hook(query, player_id, name) for hook in hooks))
