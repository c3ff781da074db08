"""The standings as the page draws them."""

from msgspec import Struct

from service.app.feature import StatsQuery, Viewer
from service.chat.buttons import Keyboard
from service.chat.text import Text, lines
from service.features.standings import circles, lookup, views
from service.features.standings.records import standing_of
from service.table.score import Score


class StandingRow(Struct):
    rank: int
    """Level players share one."""
    name: str
    rating: int
    record: Text
    is_me: bool
    head_to_head: tuple[int, int] | None
    """How often the reader has placed above this player, and how often below."""


class DrawnStandings(Struct):
    """A circle's standings and the reader's own record, for a screen."""

    own: Text
    month: str = ""
    season: list[StandingRow] = []
    champion: Text = []
    all_time: list[StandingRow] = []
    added: Text = []
    buttons: Keyboard = []
    """These two are from other features."""
    is_one_list: bool = False
    """The season only repeats all time, as in a circle's first month."""


class DrawnCircle(Struct):
    """One of the reader's circles, for the page's Home."""

    key: str
    """`circles/{key}/standings` has its standings."""
    title: str
    """Its other members' names."""
    group: str
    """Its group's name, or empty."""


def drawn_circles(viewer: Viewer) -> list[DrawnCircle]:
    return [
        DrawnCircle(circle.key, title, circle.group.name if circle.group else "")
        for circle, title in lookup.titled_circles(viewer.context, viewer.player, viewer.tr)
        if title
    ]


def drawn_standings(viewer: Viewer) -> DrawnStandings:
    """The standings of the circle or table that the path names, or else of the player's latest circle."""
    context, player, tr = viewer.context, viewer.player, viewer.tr
    if viewer.key:
        circle = keyed.id if (keyed := circles.with_key(context, player, viewer.key)) else None
    else:
        circle = lookup.circle_shown(context, player, viewer.table)
    query = StatsQuery(context, player, tr, circle)
    added = lookup.added_below(query)
    drawn = DrawnStandings(views.own_record(tr, player), added=added.text, buttons=added.buttons)
    if circle is None:
        return drawn
    own, lists = standing_of(context.records, circle, player.id), lookup.lists_of(context, circle)
    drawn.month, drawn.champion = tr.month(lists.month), views.champion_line(tr, lists)
    drawn.season, drawn.all_time = _rows(viewer, lists.season), _rows(viewer, lists.all_time)
    drawn.is_one_list = bool(lists.season) and not lists.season_differs
    for who, row in zip(lists.all_time, drawn.all_time, strict=True):
        row.record = lines(row.record, lookup.added_about(query, who, row.name))
        row.head_to_head = own.against.get(who) if own else None
    return drawn


def _rows(viewer: Viewer, best: dict[str, Score]) -> list[StandingRow]:
    rows = []
    for rank, (who, score) in zip(views.ranks(list(best.values())), best.items(), strict=True):
        record = views.games_record(viewer.tr, score, in_full=True)
        rows.append(StandingRow(rank, score.name, score.rating, record, who == viewer.player.id, None))
    return rows
