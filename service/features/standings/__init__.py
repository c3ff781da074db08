"""`/stats`: a circle's season and all time, or two players head to head."""

import re
from itertools import chain

from msgspec import Struct
from msgspec.structs import replace

from service.app import naming
from service.app.context import Context
from service.app.feature import CommandSpec, Feature, StatsQuery, Viewer
from service.app.records import Player
from service.app.requester import Requester
from service.chat.buttons import Keyboard, loose_button
from service.chat.narrator.notices import Notice
from service.chat.parser import words
from service.chat.parser.spelling import fold
from service.chat.parser.vocabulary import Word, with_table_code
from service.chat.pictures import Picture
from service.chat.text import Text, lines, paragraphs
from service.chat.translator import Translator, later
from service.features.standings import circles, views
from service.features.standings.records import Standing, ranking_of, rivals_of, standing_of, top_standings
from service.features.standings.results import erase_results, merge_results, record_result, seasons
from service.table.model import Table
from service.table.score import Score

_CIRCLE = re.compile("[0-9]{1,2}|#c[0-9a-f]{10}")
_CIRCLES_IN_A_TEXT = 2
_IN_FULL = "#all"


class Stats(Struct, frozen=True):
    rival: str = ""
    """As in `/stats Ben`."""
    circle: str = ""
    """One of the player's circles: its number in their list, or `#c` and its key."""
    in_full: bool = False
    """Every list and figure in words, in place of a picture."""


def _read(value: str, is_meant: bool) -> Stats | None:
    *circle, last = value.lower().split() or [""]
    if last == _IN_FULL and all(map(_CIRCLE.fullmatch, circle)) and len(circle) < 2:
        return Stats(circle="".join(circle), in_full=True)
    if _CIRCLE.fullmatch(value):
        return Stats(circle=value)
    return Stats(value) if is_meant and fold(value) not in words.POLITE else None


def _show(requester: Requester, command: Stats) -> None:
    player, circle = requester.player, _circle(requester, command)
    query = StatsQuery(requester.context, player, requester.tr, circle, not requester.in_private)
    if command.rival:
        _show_head_to_head(requester, query, command.rival)
    elif requester.in_private and command.circle and circle is None:
        requester.reply(requester.tr.say("You have no such circle. /stats lists yours."))
    elif requester.in_private:
        own = views.own_record(requester.tr, player.score or Score(), player.solo_score)
        others, buttons = _other_circles(requester, circle)
        picture, text, more = _standings(requester, circle, command) if circle else (None, [], [])
        added = _added(query)
        text = paragraphs(text, None if picture else own, added.text, others)
        requester.show(picture, text, [*added.buttons, *more, *buttons])
    else:
        (picture, text, more), added = _standings(requester, circle or "", command), _added(query)
        may_post = circle in player.ranked_in
        requester.show(picture, paragraphs(text, added.text), [*added.buttons, *more], may_post)


def _added(query: StatsQuery) -> Notice:
    """What other features show below the standings."""
    parts = [each.below_standings(query) for each in query.context.features if each.below_standings]
    return Notice(paragraphs(*(part.text for part in parts)), [row for part in parts for row in part.buttons])


def _about(query: StatsQuery, player_id: str, name: str) -> Text:
    """What other features know of one member."""
    hooks = (each.about_player for each in query.context.features if each.about_player)
    return lines(*(hook(query, player_id, name) for hook in hooks))


def _circle(requester: Requester, command: Stats) -> str | None:
    """The circle of the group that they are in, the one that they name, or else that of their last game."""
    if not requester.in_private:
        return (requester.group.circle or requester.group.id) if requester.group else None
    context, player, received = requester.context, requester.player, requester.input
    if command.circle.isdigit():
        numbered = dict(enumerate(circles.circles_of(context, player), 1)).get(int(command.circle))
        return numbered.id if numbered else None
    if command.circle:
        keyed = circles.with_key(context, player, command.circle.removeprefix("#c"))
        return keyed.id if keyed else None
    code = received.target.code if received.target else requester.parsed.code or received.table
    table = context.records.table(code) if code in (*player.tables, *player.past_tables) and code else None
    return _circle_of(context, player, table)


def _circle_of(context: Context, player: Player, table: Table | None) -> str | None:
    """The table's circle, or else the player's latest. Sitting with a circle's members does not open it."""
    circle = circles.circle_for(context, table) if table else None
    is_open = table and circle and (circle == table.circle or standing_of(context.records, circle, player.id))
    if circle and is_open and top_standings(context.records, circle, 1):
        return circle
    return next((each.id for each in circles.circles_of(context, player, 1)), None)


def _titles(context: Context, player: Player, tr: Translator) -> list[tuple[circles.Circle, str]]:
    """The player's circles, each with the names of its other members. Those are none if all are forgotten."""
    found = []
    for circle in circles.circles_of(context, player):
        names = circles.members(context, circle.id, views.NAMED_IN_A_TITLE + 2)
        others = [name for member, name in names.items() if member != player.id]
        found.append((circle, views.circle_title(tr, others) if others else ""))
    return found


def _other_circles(requester: Requester, shown: str | None) -> tuple[Text, Keyboard]:
    """A way to each of the player's other circles: a button, or else a line."""
    tr = requester.tr
    listed = enumerate(_titles(requester.context, requester.player, tr), 1)
    others = [(n, circle, title) for n, (circle, title) in listed if title and circle.id != shown]
    if not tr.can.buttons:
        return views.other_circles(tr, {n: title for n, _, title in others[:_CIRCLES_IN_A_TEXT]}), []
    return [], [[loose_button(title, f"stats #c{circle.key}")] for _, circle, title in others]


def _standings(requester: Requester, circle: str, command: Stats) -> tuple[Picture | None, Text, Keyboard]:
    """A picture with a short caption and a button to the rest, or else everything in words."""
    tr, lists = requester.tr, _lists(requester.context, circle)
    picture = views.standings_picture(tr, lists)
    key = circles.circle_at(requester.context, circle).key
    # In a group, the tap itself says which circle is meant. Elsewhere only a member's button can name it.
    named = f"#c{key} " if requester.in_private else ""
    has_button = not named or circles.with_key(requester.context, requester.player, key)
    if command.in_full or not (picture and requester.gets_pictures and has_button):
        return None, views.standings(tr, lists), []
    more = loose_button(tr.words("All figures"), f"stats {named}{_IN_FULL}")
    return picture, views.caption(tr, lists), [[more]]


def _lists(context: Context, circle: str) -> views.Lists:
    """The best of this month, of the last, and of all time, under their present names."""
    months = seasons(context, circle)
    tops = [top_standings(context.records, ranking_of(circle, each), views.SHOWN) for each in (*months, "")]
    names = circles.present_names(context, chain(*tops))
    scores = ({each.player: replace(each.score, name=names[each.player]) for each in top} for top in tops)
    return views.Lists(*months, *scores)


def _circles_screen(viewer: Viewer) -> list[views.DrawnCircle]:
    return [
        views.DrawnCircle(circle.key, title, circle.group.name if circle.group else "")
        for circle, title in _titles(viewer.context, viewer.player, viewer.tr)
        if title
    ]


def _screen(viewer: Viewer) -> views.DrawnStandings:
    """The standings of the circle or table that the path names, or else of the player's latest circle."""
    context, player, tr = viewer.context, viewer.player, viewer.tr
    own_record = views.own_record(tr, player.score or Score(), player.solo_score)
    keyed = circles.with_key(context, player, viewer.key) if viewer.key else None
    circle = keyed.id if keyed else None if viewer.key else _circle_of(context, player, viewer.table)
    query = StatsQuery(context, player, tr, circle)
    added = _added(query)
    if circle is None:
        return views.DrawnStandings(own_record, added=added.text, buttons=added.buttons)
    own, lists = standing_of(context.records, circle, player.id), _lists(context, circle)

    def rows(best: dict[str, Score], against: dict[str, tuple[int, int]]) -> list[views.StandingRow]:
        ranked = zip(views.ranks(list(best.values())), best.items(), strict=True)
        return [views.standing_row(tr, n, s, who == player.id, against.get(who)) for n, (who, s) in ranked]

    return views.DrawnStandings(
        own_record,
        tr.month(lists.month),
        rows(lists.season, {}),
        views.champion_line(tr, lists),
        [
            replace(row, record=lines(row.record, _about(query, who, row.name)))
            for who, row in zip(lists.all_time, rows(lists.all_time, own.against if own else {}), strict=True)
        ],
        added.text,
        added.buttons,
    )


def _show_head_to_head(requester: Requester, query: StatsQuery, name: str) -> None:
    context, tr, circle = requester.context, requester.tr, query.circle
    own = standing_of(context.records, circle, requester.player.id) if circle else None
    rivals = rivals_of(context.records, own) if own else []
    names = circles.present_names(context, [own, *rivals] if own else [])
    people = [naming.Person(rival.player, names[rival.player]) for rival in rivals]
    named, code = naming.meant(requester, name, people), requester.parsed.code or ""
    if own and named is not None:
        mine, theirs = (replace(each.score, name=names[each.player]) for each in (own, rivals[named]))
        text = views.head_to_head(tr, mine, theirs, *own.against[rivals[named].player])
        text = paragraphs(text, _about(query, rivals[named].player, theirs.name))
        requester.reply_in_place(text, [[loose_button(tr.words("Offer a duel"), "duel")]])
    elif not naming.asks_which(requester, name, people, lambda who: f"stats {who} {code}".strip()):
        requester.reply(tr.say("You have finished no game with anyone of that name here."))


_WORD = Word(
    later("/stats"),
    Stats(),
    text=with_table_code(_read),
    manner="looks",
    help=later("Show the standings"),
    topic="friends",
    place=5,
)
FEATURE = Feature(
    commands=[CommandSpec(Stats, [_WORD], _show, is_request=True, may_be_anonymous=True)],
    records=[Standing],
    screens={
        "standings": _screen,
        "tables/{code}/standings": _screen,
        "circles": _circles_screen,
        "circles/{key}/standings": _screen,
    },
    on_game_end=record_result,
    on_merge=merge_results,
    on_forgotten=erase_results,
)
