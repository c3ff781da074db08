"""`/forget`: erasing a player, with their name wherever it was shown, but for what must stay."""

from collections.abc import Iterator

from service.app import identity, unlinking, withdrawals
from service.app.confirming import is_deliberate
from service.app.context import Context
from service.app.records import Career, Player
from service.app.requester import Requester
from service.chat.buttons import Keyboard, loose_button
from service.chat.commands import Forget
from service.chat.messages import Post
from service.chat.narrator.notices import Notice
from service.chat.parser import words
from service.chat.parser.tokens import Tokens
from service.chat.translator import Translator
from service.chat.views import doubts
from service.table.commands import Signal
from service.table.model import Table
from service.table.options import DAY


def read_all(rest: Tokens) -> Forget | None:
    return Forget(confirmed=True) if " ".join(rest) in words.ALL else None


def doubt(requester: Requester, table: Table | None, command: Forget) -> doubts.Doubt | None:
    """The question for a `forget` that may be talk. None if it cannot be sent, or nothing would be lost."""
    player = requester.player
    is_sure = command.confirmed or is_deliberate(requester)
    if is_sure or player.opted_out or player.is_stranger or _needs_second_device(requester):
        return None
    return doubts.forgetting(requester.tr)


def forget(requester: Requester, command: Forget) -> None:
    context, player, tr = requester.context, requester.player, requester.tr
    if _needs_second_device(requester):
        _ask_elsewhere(requester)
    # After an opt-out no question can be sent.
    elif not (command.confirmed or player.opted_out) and any(t.game for t in context.tables_of(player)):
        text = tr.say("You are in a game, and would leave it for good. If you are sure, send /forget all.")
        requester.reply(text, _button(tr) if requester.in_private else None)
    else:
        done, address = tr.say("I have erased your name, your settings and your results."), player.address
        if requester.tap:
            requester.pop_up(done, alert=True)
        erase(context, player)
        if not requester.tap and player.reachable:
            context.send(Post(to=address, text=done))
        elif not (requester.tap or requester.in_private):
            context.send(
                Post(to=requester.input.group or "", topic=requester.input.topic, text=done, fleeting=True)
            )


def _button(tr: Translator) -> Keyboard:
    return [[loose_button(tr.words("Forget me"), "forget all", "danger")]]


def _needs_second_device(requester: Requester) -> bool:
    """Whether another device must confirm: if one can be reached, or if this one may not act for them all."""
    asked, others = requester.player.forget_asked, unlinking.other_devices(requester)
    own = unlinking.device_in_hand(requester).number
    if asked and asked[0] != own and requester.context.now - asked[1] < DAY:
        return False
    return any(each.reachable for each in others) or not unlinking.speaks_for_all(requester)


def _ask_elsewhere(requester: Requester) -> None:
    """Ask their other devices to confirm. A phone number may be a stranger's by now, so it goes at once."""
    context, player, tr = requester.context, requester.player, requester.tr
    device, others = unlinking.device_in_hand(requester), unlinking.other_devices(requester)
    if tr.can.metered:
        player.forget_asked = -1, context.now  # No device has that number, so any may confirm.
        goodbye = tr.say("I have forgotten this number. To erase the rest, confirm on your other device.")
        unlinking.unlink_in_hand(requester, goodbye, _question)
        return
    player.forget_asked = device.number, context.now
    text = tr.say("Confirm that on your other device. If you no longer have it, unlink it first.")
    requester.reply(text, [[loose_button(tr.words("Devices"), "devices")]] if requester.in_private else None)
    for other in (each for each in others if each.reachable):
        theirs = context.translator(player, address=other.address)
        question = _question(theirs, context.deployment.device_label(theirs, device.address))
        context.send(Post(to=other.address, text=question.text, buttons=question.buttons, is_alert=True))


def _question(tr: Translator, device: str) -> Notice:
    text = tr.say(
        "Your other device ({device}) asked me to forget you. /forget all erases everything.", device=device
    )
    return Notice(text, _button(tr))


def erase(context: Context, player: Player) -> None:
    """Delete the player's records, and have their tables and the store delete the rest."""
    tables, career = identity.tables_that_know(context, player), context.records.get(Career, player.id)
    context.clear_screens(player.devices)
    withdrawals.note_forgotten(context, player)
    seated_as = list(_names_at(context, player, tables))
    stored = filter(context.records.table, tables)
    context.signal_seats(stored, player, Signal.FORGOTTEN, context.voice_of(player))
    for feature in context.features:
        if feature.on_forgotten:
            feature.on_forgotten(context, player)
    for group in filter(None, map(context.records.group, player.chose_for)):
        group.chosen_by = {setting: by for setting, by in group.chosen_by.items() if by != player.id}
    if career:
        context.records.drop(career)
    identity.drop_record(context, player)
    # Each device gets an erasure. The first also takes what belongs to the person.
    erasure, *_ = [identity.release(context, player, device, tables) for device in player.devices]
    erasure.handles += player.handles
    for code, name in (*(career.shown_as if career else ()), *player.shown_as, *seated_as):
        erasure.names.setdefault(code, []).append(name)


def _names_at(context: Context, player: Player, codes: list[str]) -> Iterator[tuple[str, str]]:
    """Each table's code with the player's name there, which older formats wrote into stored messages."""
    for code in codes:
        table = context.records.table(code)
        seats = table.all_seats() if table else ()
        own = player.shown_name
        if name := next((seat.name for seat in seats if seat.player == player.id), own):
            yield code, name
