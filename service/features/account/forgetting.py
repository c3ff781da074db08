"""`/forget`: erasing a player, with their name wherever it was shown, but for what must stay."""

from service.app.confirming import is_deliberate
from service.app.context import Context
from service.app.identity import drop_record
from service.app.people import note_name
from service.app.records import Career, Player
from service.app.requester import Requester
from service.chat.addresses import address
from service.chat.buttons import loose_button
from service.chat.commands import Forget
from service.chat.messages import ERASURES, Erasure
from service.chat.parser import words
from service.chat.parser.tokens import Tokens
from service.chat.views import doubts
from service.table.commands import Signal
from service.table.model import Table


def read_all(rest: Tokens) -> Forget | None:
    return Forget(confirmed=True) if " ".join(rest) in words.ALL else None


def doubt(requester: Requester, table: Table | None, command: Forget) -> doubts.Doubt | None:
    """Loose text is asked about, unless no question can be sent or there is nothing to lose."""
    player = requester.player
    if command.confirmed or player.opted_out or player.is_stranger or is_deliberate(requester):
        return None
    return doubts.forgetting(requester.tr)


def forget(requester: Requester, command: Forget) -> None:
    context, player, tr = requester.context, requester.player, requester.tr
    # After an opt-out no question can be sent.
    if not (command.confirmed or player.opted_out) and any(table.game for table in context.tables_of(player)):
        text = tr.say("You are in a game, and would leave it for good. If you are sure, send /forget all.")
        requester.reply(
            text,
            [[loose_button(tr.words("Forget me"), "forget all", "danger")]] if requester.in_private else None,
        )
        return
    context.clear_screens(player.devices)
    requester.reply(tr.say("I have erased your name, your settings and your results."))
    context.signal_seats([*player.tables, *player.past_tables], player, Signal.FORGOTTEN)
    _erase_mentions(context, player)
    for feature in context.features:
        if feature.on_forgotten:
            feature.on_forgotten(context, player)
    _drop_player(context, player)


def _erase_mentions(context: Context, player: Player) -> None:
    """Have the store rid of their name and their talk, wherever no record of theirs holds them."""
    names: dict[str, list[str]] = {}
    groups = {*player.groups, *player.ranked_in}
    for table in filter(None, map(context.records.table, [*player.tables, *player.past_tables])):
        groups |= {table.group} if table.group else set()
        for seat in (*table.seats, *table.booked):
            if seat.player == player.id:
                note_name(player, table, seat.name)
    career = context.records.get(Career, player.id)
    for code, name in (*(career.shown_as if career else ()), *player.shown_as):
        names.setdefault(code, []).append(name)
    # A group's members may talk at a table without sitting at it.
    watched = sorted(names.keys() - {*player.tables, *player.past_tables})
    context.signal_seats(filter(context.records.table, watched), player, Signal.FORGOTTEN)
    erasure = Erasure(
        to=address(ERASURES, context.deployment.hashed(player.address)),
        text=[],
        address=player.address,
        names=names,
        handles=player.handles,
        groups=[group.address for group in map(context.known_group, sorted(groups)) if group],
    )
    context.effects.messages.append(erasure)


def _drop_player(context: Context, player: Player) -> None:
    """Delete their records. An opt-out and the limits that they have run into stay, under a hash."""
    for group in filter(None, map(context.records.group, player.chose_for)):
        group.chosen_by = {setting: by for setting, by in group.chosen_by.items() if by != player.id}
    for device in player.devices:
        first = context.records.player(device.address)
        if first and first.is_only_an_address:
            context.records.drop(first)
        trace = player.trace(context.deployment.hashed(device.address), context.now)
        trace.opted_out = device.opted_out
        if trace != Player(trace.id):
            context.records.put(trace)
    if career := context.records.get(Career, player.id):
        context.records.drop(career)
    drop_record(context, player)
