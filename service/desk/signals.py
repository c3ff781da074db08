"""What the channels report about players and groups, passed on to the tables concerned."""

from service.chat.messages import Post
from service.chat.views import guides, menus
from service.chat.voice import ENGLISH, Voice, supported_language
from service.desk.desk import Desk
from service.desk.inputs import ForSeat, ForTable, GroupNews, Reach
from service.desk.records import Group


def note_reach(desk: Desk, news: Reach) -> None:
    player = desk.player(news.player) if news.state == "opted_out" else desk.records.player(news.player)
    if player is None:
        return
    was_cut_off = player.opted_out or player.reachable is False
    if news.state in ("opted_in", "opted_out"):
        player.opted_out = news.state == "opted_out"
    if news.state != "undelivered":
        player.reachable = news.state in ("open", "opted_in")
    for table in desk.tables_of(player):
        in_group = table.group in player.groups
        if news.state == "undelivered" or (in_group and not player.reachable and not was_cut_off):
            desk.forward(table.code, ForSeat(player=player.id, what="unreached"))
        elif not (in_group or player.reachable):
            desk.forward(table.code, ForSeat(player=player.id, what="cut_off"))
        elif was_cut_off and not in_group:
            desk.forward(table.code, ForSeat(player=player.id, what="returned"))


def note_group(desk: Desk, news: GroupNews) -> None:
    group = desk.known_group(news.group)
    codes = [code for topic, code in group.tables.items() if news.topic in (None, topic)] if group else []
    latest = [table for code in codes if (table := desk.records.table(code))]
    tables = [table for table in latest if not table.ending]
    match news.what:
        case "lost":
            for table in tables:
                desk.forward(table.code, ForTable(what="group_lost"))
        case "found":
            for table in tables:
                desk.forward(table.code, ForTable(what="group_found"))
            if not tables and news.topic is None:
                voice = (
                    desk.group_voice(group) if group else Voice(supported_language(news.subject) or ENGLISH)
                )
                text = guides.welcome(voice, in_group=True)
                desk.send(Post(to=news.group, text=text, buttons=menus.new_game_keyboard(voice), silent=True))
        case "moved" if group and group.address != news.subject:
            group.moved_to = news.subject
            desk.records.put(Group(news.subject, alias_of=group.id))
            for table in tables:
                desk.forward(table.code, ForTable(what="group_found"))
        case "member_left" if group and (player := desk.records.player(news.subject)):
            if group.id in player.groups:
                player.groups.remove(group.id)
            for table in latest:
                if player.id in table.players():
                    desk.forward(table.code, ForSeat(player=player.id, what="leave"))
