"""What the channels report about players and groups, passed on to the tables concerned."""

from service.app.context import Context
from service.app.inputs import GroupChange, ReachChange, SeatSignal, TableSignal
from service.app.records import Group
from service.chat.messages import Post
from service.chat.translator import supported_language
from service.chat.views import guides, menus


def note_reach(context: Context, news: ReachChange) -> None:
    player = (
        context.player(news.address) if news.state == "opted_out" else context.records.player(news.address)
    )
    if player is None:
        return
    was_cut_off = player.opted_out or player.reachable is False
    if news.state in ("opted_in", "opted_out"):
        player.opted_out = news.state == "opted_out"
    if news.state != "undelivered":
        player.reachable = news.state in ("open", "opted_in")
    for table in context.tables_of(player):
        in_group = table.group in player.groups
        if news.state == "undelivered" or (in_group and not player.reachable and not was_cut_off):
            context.forward(table.code, SeatSignal(player=player.id, what="unreached"))
        elif not (in_group or player.reachable):
            context.forward(table.code, SeatSignal(player=player.id, what="cut_off"))
        elif was_cut_off and not in_group:
            context.forward(table.code, SeatSignal(player=player.id, what="returned"))


def note_group(context: Context, news: GroupChange) -> None:
    group = context.known_group(news.group)
    codes = [code for topic, code in group.tables.items() if news.topic in (None, topic)] if group else []
    latest = [table for code in codes if (table := context.records.table(code))]
    tables = [table for table in latest if not table.ending]
    match news.what:
        case "lost":
            for table in tables:
                context.forward(table.code, TableSignal(what="group_lost"))
        case "found":
            for table in tables:
                context.forward(table.code, TableSignal(what="group_found"))
            if not tables and news.topic is None:
                tr = (
                    context.group_voice(group)
                    if group
                    else context.group_voice(Group(news.group, language=supported_language(news.subject)))
                )
                text = guides.welcome(tr, in_group=True)
                context.send(Post(to=news.group, text=text, buttons=menus.new_game_keyboard(tr), silent=True))
        case "moved" if group and group.address != news.subject:
            group.moved_to = news.subject
            context.records.put(Group(news.subject, alias_of=group.id))
            for table in tables:
                context.forward(table.code, TableSignal(what="group_found"))
        case "member_left" if group and (player := context.records.player(news.subject)):
            if group.id in player.groups:
                player.groups.remove(group.id)
            for table in latest:
                if player.id in table.players():
                    context.forward(table.code, SeatSignal(player=player.id, what="leave"))
