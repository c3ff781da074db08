"""What the channels report about players and groups, passed on to the tables concerned."""

from service.app.context import Context
from service.app.inputs import GroupChange, ReachChange
from service.app.records import Group
from service.chat.messages import Post
from service.chat.translator import supported_language
from service.chat.views import guides, menus
from service.table.commands import Signal


def note_player(context: Context, change: ReachChange) -> None:
    if (player := context.known_player_at(change.address)) is None:
        _note_stranger(context, change)
        return
    was_cut_off = player.opted_out or player.reachable is False
    if change.state in ("opted_in", "opted_out"):
        player.opted_out = change.state == "opted_out"
    if change.state != "undelivered":
        player.reachable = change.state in ("open", "opted_in")
    for table in context.tables_of(player):
        in_group = table.group in player.groups
        if change.state == "undelivered" or (in_group and not player.reachable and not was_cut_off):
            context.signal_seats([table.code], player, Signal.UNREACHED)
        elif not (in_group or player.reachable):
            context.signal_seats([table.code], player, Signal.CUT_OFF)
        elif was_cut_off and not in_group:
            context.signal_seats([table.code], player, Signal.RECONNECTED)


def _note_stranger(context: Context, change: ReachChange) -> None:
    """They may have been forgotten, so their address is not stored."""
    if change.state == "opted_out":
        context.player(context.deployment.hashed(change.address)).opted_out = True
    elif change.state == "opted_in" and (trace := context.trace_at(change.address)):
        trace.opted_out = False


def note_group(context: Context, change: GroupChange) -> None:
    group = context.known_group(change.group)
    codes = [code for topic, code in group.tables.items() if change.topic in (None, topic)] if group else []
    codes += group.duels if group and change.topic is None else []
    latest = [table for code in codes if (table := context.records.table(code))]
    tables = [table for table in latest if not table.ending]
    match change.what:
        case "lost":
            context.signal_tables(tables, Signal.GROUP_LOST)
        case "found" if tables:
            context.signal_tables(tables, Signal.REPOST_CARD)
        case "found" if change.topic is None:
            tr = context.group_translator(
                group or Group(change.group, language=supported_language(change.subject))
            )
            text = guides.welcome(tr, in_group=True)
            context.send(Post(to=change.group, text=text, buttons=menus.new_game_keyboard(tr), silent=True))
        case "moved" if group and group.address != change.subject:
            group.moved_to = change.subject
            context.records.put(Group(change.subject, alias_of=group.id))
            context.signal_tables(tables, Signal.REPOST_CARD)
        case "member_left" if group and (player := context.known_player_at(change.subject)):
            if group.id in player.groups:
                player.groups.remove(group.id)
            seated_at = [table.code for table in latest if player.id in table.players()]
            context.signal_seats(seated_at, player, Signal.LEFT_GROUP)
