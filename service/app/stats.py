"""`/stats`: a circle's season and all time, or two players head to head."""

from service.app.context import Context
from service.app.records import Player, Standing, ranking_of
from service.app.requester import Requester
from service.app.standings import latest_circle, seasons
from service.chat.buttons import loose_button
from service.chat.text import Text, paragraphs
from service.chat.translator import Translator
from service.chat.views import standings as views
from service.table.model import Table
from service.table.names import find_named
from service.table.score import Score


def show_stats(requester: Requester, rival: str) -> None:
    player, circle = requester.player, _circle(requester)
    if rival:
        _show_head_to_head(requester, circle, rival)
    elif requester.in_private:
        own = views.own_record(requester.tr, player.score or Score(), player.solo_score)
        requester.reply(paragraphs(_standings(requester, circle) if circle else None, own))
    else:
        requester.reply_in_place(_standings(requester, circle or ""), may_post=circle in player.ranked_in)


def _circle(requester: Requester) -> str | None:
    """That of the group they are in, of the table that they mean, or else of their last game."""
    if not requester.in_private:
        return requester.group.id if requester.group else None
    context, player, received = requester.context, requester.player, requester.input
    code = received.target.code if received.target else requester.parsed.code or received.table
    table = context.records.table(code) if code in (*player.tables, *player.past_tables) and code else None
    return _circle_of(context, player, table)


def _circle_of(context: Context, player: Player, table: Table | None) -> str | None:
    has_results = table and context.records.top_standings(table.circle, 1)
    return table.circle if table and has_results else latest_circle(context, player)


def _standings(requester: Requester, circle: str) -> Text:
    months = seasons(requester.context, circle)
    this, last, all_time = ([each.score for each in best] for best in _best(requester.context, circle))
    return views.standings(requester.tr, months, this, last[0] if last else None, all_time)


def _best(context: Context, circle: str) -> list[list[Standing]]:
    """Of this month, of the last, and of all time."""
    periods = (*seasons(context, circle), "")
    return [context.records.top_standings(ranking_of(circle, period), views.SHOWN) for period in periods]


def drawn_standings(
    context: Context, tr: Translator, player: Player, table: Table | None
) -> views.DrawnStandings:
    """Of the table's circle, or else that of the player's last game."""
    own_record = views.own_record(tr, player.score or Score(), player.solo_score)
    if (circle := _circle_of(context, player, table)) is None:
        return views.DrawnStandings(own_record)
    own, months = context.records.standing(circle, player.id), seasons(context, circle)
    this, last, all_time = _best(context, circle)

    def rows(best: list[Standing], against: dict[str, tuple[int, int]]) -> list[views.StandingRow]:
        return [views.standing_row(tr, s.score, s.player == player.id, against.get(s.player)) for s in best]

    return views.DrawnStandings(
        own_record,
        views.month_name(tr, months[0]),
        rows(this, {}),
        views.champion_line(tr, months[1], last[0].score if last else None),
        rows(all_time, own.against if own else {}),
    )


def _show_head_to_head(requester: Requester, circle: str | None, name: str) -> None:
    records, tr = requester.context.records, requester.tr
    own = records.standing(circle, requester.player.id) if circle else None
    rivals = [rival for each in own.against if (rival := records.standing(own.circle, each))] if own else []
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
