"""What the channels report about players and groups, passed on to the tables concerned."""

from msgspec.structs import replace

from service.app import withdrawals
from service.app.context import Context
from service.app.inputs import GroupChange, ReachChange
from service.app.records import Group, Player
from service.chat.messages import Post
from service.chat.text import lines
from service.chat.translator import supported_language
from service.chat.views import guides, menus
from service.table.commands import Signal
from service.table.model import Table


def note_player(context: Context, change: ReachChange) -> None:
    if change.state in ("opted_in", "opted_out"):
        withdrawals.note(context, change.address, "opted_out", stands=change.state == "opted_out")
    if (player := context.known_player_at(change.address)) is None:
        _note_stranger(context, change)
        return
    tables, device = context.tables_of(player), player.device(change.address)
    was_cut_off = device.opted_out or device.reachable is False
    before = [context.recipient(player.id, context.known_group(table.group)) for table in tables]
    _note_device(player, change)
    for table, old in zip(tables, before, strict=True):
        new = context.recipient(player.id, context.known_group(table.group))
        # A page that has just closed is no longer the first choice, though the notice went there.
        was_told_there = old.address == change.address or (
            change.state == "unattended" and not device.missed_notice
        )
        if was_told_there and new.address != change.address:
            signal = Signal.NOTICES_MOVED
        elif new.address != change.address or change.state == "unattended":
            continue
        elif change.state == "undelivered" or (new.in_group and not new.reachable and not was_cut_off):
            signal = Signal.UNREACHED
        elif not (new.in_group or new.reachable):
            signal = Signal.CUT_OFF
        elif was_cut_off and not (old.in_group or old.reachable):
            signal = Signal.RECONNECTED
        else:
            continue
        context.signal_seats([table.code], player, signal)


def _note_device(player: Player, change: ReachChange) -> None:
    if change.state in ("opted_in", "opted_out"):
        player.change_device(change.address, opted_out=change.state == "opted_out")
    if change.state in ("undelivered", "unattended"):
        player.change_device(change.address, missed_notice=True)
    else:
        player.change_device(change.address, reachable=change.state in ("open", "opted_in"))


def _note_stranger(context: Context, change: ReachChange) -> None:
    """They may have been forgotten, so their address is not stored."""
    if change.state in ("opted_in", "opted_out") and (trace := context.trace_at(change.address)):
        trace.opted_out = change.state == "opted_out"
    elif change.state == "opted_out":
        context.player(context.deployment.hashed(change.address)).opted_out = True


def _move_to_private_chats(context: Context, table: Table, group: Group) -> None:
    """Those who have one are told all there anyway, and can pass the way in on to the others."""
    channel = context.deployment.channel(group.id)
    for player in table.players():
        to = context.recipient(player, group)
        if to.reachable and context.deployment.channel(to.address) is channel:
            lost = to.tr.say("I can no longer edit the table's message, so the game goes on here.")
            link = channel.invitation(to.tr, replace(table, group=None))
            context.send(Post(to=to.address, table=table.code, text=lines(lost, link), silent=True))


def note_group(context: Context, change: GroupChange) -> None:
    group = context.known_group(change.group)
    codes = [code for topic, code in group.tables.items() if change.topic in (None, topic)] if group else []
    codes += group.side_tables if group and change.topic is None else []
    latest = [table for code in codes if (table := context.records.table(code))]
    tables = [table for table in latest if not table.ending]
    match change.what:
        case "lost" if context.deployment.is_inline(change.group):
            if group and not group.is_lost:
                group.is_lost = True
                for table in tables:
                    _move_to_private_chats(context, table, group)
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
