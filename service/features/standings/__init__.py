"""`/stats`: a circle's season and all time, or two players head to head."""

from msgspec import Struct

from service.app.context import Context
from service.app.feature import CommandSpec, Feature, Viewer
from service.app.records import Player
from service.app.requester import Requester
from service.chat.buttons import loose_button
from service.chat.parser import words
from service.chat.parser.spelling import fold
from service.chat.parser.vocabulary import Word, with_table_code
from service.chat.text import Text, paragraphs
from service.chat.translator import later
from service.features.standings import views
from service.features.standings.records import Standing, ranking_of, standing_of, top_standings
from service.features.standings.results import (
    erase_results,
    latest_circle,
    merge_results,
    record_result,
    seasons,
)
from service.table.model import Table
from service.table.names import find_named
from service.table.score import Score


class Stats(Struct, frozen=True):
    rival: str = ""
    """As in `/stats Ben`."""


def _read(value: str, is_meant: bool) -> Stats | None:
    return Stats(value) if is_meant and fold(value) not in words.POLITE else None


def _show(requester: Requester, command: Stats) -> None:
    player, circle = requester.player, _circle(requester)
    if command.rival:
        _show_head_to_head(requester, circle, command.rival)
    elif requester.in_private:
        own = views.own_record(requester.tr, player.score or Score(), player.solo_score)
        requester.reply(paragraphs(_standings(requester, circle) if circle else None, own))
    else:
        requester.reply_in_place(_standings(requester, circle or ""), may_post=circle in player.ranked_in)


def _circle(requester: Requester) -> str | None:
    """The circle of the group that they are in, of the table that they mean, or else of their last game."""
    if not requester.in_private:
        return requester.group.id if requester.group else None
    context, player, received = requester.context, requester.player, requester.input
    code = received.target.code if received.target else requester.parsed.code or received.table
    table = context.records.table(code) if code in (*player.tables, *player.past_tables) and code else None
    return _circle_of(context, player, table)


def _circle_of(context: Context, player: Player, table: Table | None) -> str | None:
    has_results = table and top_standings(context.records, table.circle, 1)
    return table.circle if table and has_results else latest_circle(context, player)


def _standings(requester: Requester, circle: str) -> Text:
    months = seasons(requester.context, circle)
    this, last, all_time = ([each.score for each in best] for best in _best(requester.context, circle))
    return views.standings(requester.tr, months, this, last[0] if last else None, all_time)


def _best(context: Context, circle: str) -> list[list[Standing]]:
    """The best standings of this month, of the last, and of all time."""
    periods = (*seasons(context, circle), "")
    return [top_standings(context.records, ranking_of(circle, period), views.SHOWN) for period in periods]


def _screen(viewer: Viewer) -> views.DrawnStandings:
    """The standings of the table's circle, or else of the circle of the player's last game."""
    context, _, player, tr, table = viewer
    own_record = views.own_record(tr, player.score or Score(), player.solo_score)
    if (circle := _circle_of(context, player, table)) is None:
        return views.DrawnStandings(own_record)
    own, months = standing_of(context.records, circle, player.id), seasons(context, circle)
    this, last, all_time = _best(context, circle)

    def rows(best: list[Standing], against: dict[str, tuple[int, int]]) -> list[views.StandingRow]:
        return [views.standing_row(tr, s.score, s.player == player.id, against.get(s.player)) for s in best]

    return views.DrawnStandings(
        own_record,
        tr.month(months[0]),
        rows(this, {}),
        views.champion_line(tr, months[1], last[0].score if last else None),
        rows(all_time, own.against if own else {}),
    )


def _show_head_to_head(requester: Requester, circle: str | None, name: str) -> None:
    records, tr = requester.context.records, requester.tr
    own = standing_of(records, circle, requester.player.id) if circle else None
    rivals = (
        [rival for each in own.against if (rival := standing_of(records, own.circle, each))] if own else []
    )
    named = find_named(name, [rival.score.name for rival in rivals])
    if own is None or not named:
        requester.reply(tr.say("You have finished no game with anyone of that name here."))
    elif len(named) > 1:
        names = ", ".join(rivals[n].score.name for n in named[:5])
        requester.reply(tr.say("Which of them? {names}", names=names))
    else:
        rival = rivals[named[0]]
        text = views.head_to_head(tr, own.score, rival.score, *own.against[rival.player])
        requester.reply_in_place(text, [[loose_button(tr.words("Duel"), "duel")]])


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
    screens={"standings": _screen, "tables/{code}/standings": _screen},
    on_game_end=record_result,
    on_merge=merge_results,
    on_forgotten=erase_results,
)
