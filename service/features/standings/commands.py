"""`/stats`: a circle's standings, or two players head to head."""

import re

from msgspec import Struct
from msgspec.structs import replace

from service.app import naming
from service.app.feature import StatsQuery
from service.app.requester import Requester
from service.chat.buttons import Keyboard, loose_button
from service.chat.parser import words
from service.chat.parser.spelling import fold
from service.chat.pictures import Picture
from service.chat.text import Text, paragraphs
from service.features.standings import circles, lookup, views
from service.features.standings.records import rivals_of, standing_of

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


def read(value: str, is_meant: bool) -> Stats | None:
    *circle, last = value.lower().split() or [""]
    if last == _IN_FULL and all(map(_CIRCLE.fullmatch, circle)) and len(circle) < 2:
        return Stats(circle="".join(circle), in_full=True)
    if _CIRCLE.fullmatch(value):
        return Stats(circle=value)
    return Stats(value) if is_meant and fold(value) not in words.POLITE else None


def show(requester: Requester, command: Stats) -> None:
    player, circle = requester.player, _circle(requester, command)
    query = StatsQuery(requester.context, player, requester.tr, circle, not requester.in_private)
    if command.rival:
        _show_head_to_head(requester, query, command.rival)
    elif requester.in_private and command.circle and circle is None:
        requester.reply(requester.tr.say("You have no such circle. /stats lists yours."))
    else:
        _show_standings(requester, query, command)


def _show_standings(requester: Requester, query: StatsQuery, command: Stats) -> None:
    player, circle, added = requester.player, query.circle, lookup.added_below(query)
    if query.in_group:
        picture, text, more = _standings(requester, circle or "", command)
        may_post = circle in player.ranked_in
        requester.show(picture, paragraphs(text, added.text), [*added.buttons, *more], may_post)
    else:
        picture, text, more = _standings(requester, circle, command) if circle else (None, [], [])
        own = None if picture else views.own_record(requester.tr, player)
        others, to_others = _other_circles(requester, circle)
        requester.show(
            picture, paragraphs(text, own, added.text, others), [*added.buttons, *more, *to_others]
        )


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
    return lookup.circle_shown(context, player, table)


def _other_circles(requester: Requester, shown: str | None) -> tuple[Text, Keyboard]:
    """A way to each of the player's other circles: a button, or else a line."""
    tr = requester.tr
    listed = enumerate(lookup.titled_circles(requester.context, requester.player, tr), 1)
    others = [(n, circle, title) for n, (circle, title) in listed if title and circle.id != shown]
    if not tr.can.buttons:
        return views.other_circles(tr, {n: title for n, _, title in others[:_CIRCLES_IN_A_TEXT]}), []
    return [], [[loose_button(title, f"stats #c{circle.key}")] for _, circle, title in others]


def _standings(requester: Requester, circle: str, command: Stats) -> tuple[Picture | None, Text, Keyboard]:
    """A picture with a short caption and a button to the rest, or else everything in words."""
    tr, lists = requester.tr, lookup.lists_of(requester.context, circle)
    picture = views.standings_picture(tr, lists)
    key = circles.circle_at(requester.context, circle).key
    # In a group, the tap itself says which circle is meant. Elsewhere only a member's button can name it.
    named = f"#c{key} " if requester.in_private else ""
    has_button = not named or circles.with_key(requester.context, requester.player, key)
    if command.in_full or not (picture and requester.gets_pictures and has_button):
        return None, views.standings(tr, lists), []
    more = loose_button(tr.words("All figures"), f"stats {named}{_IN_FULL}")
    return picture, views.caption(tr, lists), [[more]]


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
        text = paragraphs(text, lookup.added_about(query, rivals[named].player, theirs.name))
        requester.reply_in_place(text, [[loose_button(tr.words("Offer a duel"), "duel")]])
    elif not naming.asks_which(requester, name, people, lambda who: f"stats {who} {code}".strip()):
        requester.reply(tr.say("You have finished no game with anyone of that name here."))
