"""Taking a device from its player, and what one device may do to the others."""

from collections.abc import Callable

from service.app import identity, notices, withdrawals
from service.app.context import Context
from service.app.records import Device, Player
from service.app.requester import Requester
from service.chat.messages import Post
from service.chat.narrator.notices import Notice
from service.chat.narrator.who import Urgency
from service.chat.text import Text
from service.chat.translator import Translator
from service.table.commands import Signal


def device_in_hand(requester: Requester) -> Device:
    """A Mini App counts as the device that it is part of."""
    player = requester.player
    return player.device(player.device(player.address).part_of or player.address)


def other_devices(requester: Requester) -> list[Device]:
    own = device_in_hand(requester).address
    return [each for each in requester.player.devices if not each.part_of and each.address != own]


def speaks_for_all(requester: Requester) -> bool:
    """Whether this device may link or unlink others. A phone number can pass to a stranger, so it may not,
    unless its player has no other kind."""
    channel = requester.context.deployment.channel
    others = (channel(each.address).capabilities.metered for each in other_devices(requester))
    return not requester.tr.can.metered or all(others)


def unlink(context: Context, player: Player, address: str) -> None:
    """Take that device away, with its Mini App. What was queued for it is dropped when it is due."""
    going = [each for each in player.devices if address in (each.address, each.part_of)]
    notified = [context.recipient(player.id, context.known_group(t.group)) for t in context.tables_of(player)]
    tables = identity.tables_that_know(context, player)
    context.clear_screens(going)
    for feature in context.features:
        if feature.on_unlink:
            feature.on_unlink(context, player)
    player.set_devices([each for each in player.devices if each not in going])
    player.notified_at = None if player.notified_at == address else player.notified_at
    withdrawals.note(context, address, "unlinked", context.deployment.hashed(player.address))
    player.username = ""  # If its account is still theirs, their next message there brings it back.
    identity.free_id(context, player)
    for each in going:
        identity.release(context, player, each, tables)
    if any(to.address == each.address for to in notified for each in going):
        context.signal_seats(player.tables, player, Signal.NOTICES_MOVED)


def unlink_in_hand(requester: Requester, goodbye: Text, news: Callable[[Translator, str], Notice]) -> None:
    """Take away the device that is speaking. Its player gets `news` on another, given the device's label."""
    context, player, device = requester.context, requester.player, device_in_hand(requester)
    in_hand = player.address
    requester.pop_up([])
    unlink(context, player, device.address)
    context.send(Post(to=in_hand, text=goodbye))
    label = context.deployment.device_label
    notices.notify(context, player.id, lambda tr: news(tr, label(tr, device.address)), Urgency.RING)
