"""A player's devices: listing them, unlinking one, and choosing where notices go."""

from typing import Literal

from msgspec import Struct

from service.app import unlinking
from service.app.feature import Viewer
from service.app.records import Device, Player
from service.app.requester import Requester
from service.chat.buttons import Keyboard, loose_button
from service.chat.deployment import Deployment
from service.chat.messages import Post
from service.chat.narrator.notices import Notice
from service.chat.parser import words
from service.chat.parser.spelling import fold
from service.chat.parser.vocabulary import Typed
from service.chat.text import Text, lines, paragraphs, sentences
from service.chat.translator import Translator


class Devices(Struct, frozen=True):
    action: Literal["list", "unlink", "notify"] = "list"
    which: str = ""
    """`here`, `auto`, `phone`, or else as typed: a number in the list, or a device's kind."""


class DeviceRow(Struct):
    number: int
    label: str
    is_this: bool
    gets_notices: bool
    """It was chosen for them. If none is, they go to the one used last."""
    kind: str = ""
    used_at: float | None = None


def read(action: Literal["list", "unlink", "notify"], typed: Typed) -> Devices | None:
    value = fold(typed.value).strip(".!?")
    which = words.DEVICES.get(value, value)
    if action == "list":
        return Devices() if typed.slash or not which else None
    return Devices(action, which) if typed.slash or " " not in which else None


def screen(viewer: Viewer) -> list[DeviceRow]:
    return _listing(viewer.player, viewer.tr, viewer.address, viewer.context.deployment)


def _listing(player: Player, tr: Translator, address: str, deployment: Deployment) -> list[DeviceRow]:
    """The player's devices as seen from that address. A Mini App counts as the device that it is part of."""
    this = player.device(address).part_of or address
    return [
        DeviceRow(
            each.number,
            deployment.device_label(tr, each.address),
            each.address == this,
            each.address == player.notified_at,
            each.kind,
            each.used_at,
        )
        for each in _listed(player)
    ]


def _listed(player: Player) -> list[Device]:
    return sorted((each for each in player.devices if not each.part_of), key=lambda each: each.number)


def run(requester: Requester, command: Devices) -> None:
    tr, player = requester.tr, requester.player
    named = _named(requester, command.which)
    if not requester.in_private:
        requester.reply(tr.say("Send that in our private chat."), may_post=False)
    elif len(_listed(player)) == 1:
        text = tr.say("You play on this device alone. /link adds another, with the same seats and results.")
        requester.reply(text, [[loose_button(tr.words("Link a device"), "link", "primary")]])
    elif command.action == "notify" and command.which == "auto":
        player.notified_at = None
        requester.reply(tr.say("Your notices go to the device that you used last."))
    elif command.action == "list" or len(named) != 1:
        _show(requester, is_unclear=command.action != "list" and bool(command.which))
    elif command.action == "notify":
        _notify(requester, named[0])
    elif named[0].address == player.address or unlinking.speaks_for_all(requester):
        _unlink(requester, named[0])
    else:
        requester.reply(tr.say("Do that on your other device. A phone number can only unlink itself."))


def _named(requester: Requester, which: str) -> list[Device]:
    """The devices that a number in the list, a kind, or the last digits of a phone number may mean."""
    player, deployment = requester.player, requester.context.deployment
    rows = _listing(player, requester.tr, player.address, deployment)
    return [
        device
        for device, row in zip(_listed(player), rows, strict=True)
        if which.lstrip("#") == str(row.number)
        or which == fold(row.label).split()[-1]
        or (which == "here" and row.is_this)
        or (which == "phone" and deployment.channel(device.address).capabilities.metered)
    ]


def _show(requester: Requester, is_unclear: bool) -> None:
    tr, player = requester.tr, requester.player
    rows = _listing(player, tr, player.address, requester.context.deployment)
    chosen = next((row for row in rows if row.gets_notices), None)
    if chosen:
        notices = tr.say("Notices go to number {n}.", n=chosen.number)
    else:
        notices = tr.say("Your notices go to the device that you used last.")
    example = next(row.number for row in rows if not row.is_this)
    how = tr.say("/notify {n} sends them to number {n}, and /unlink {n} removes it.", n=example)
    heading = tr.say("Which of these?") if is_unclear else tr.say("Your devices:")
    text = paragraphs(
        lines(heading, *(_line(tr, row) for row in rows)), sentences(notices, None if tr.can.buttons else how)
    )
    requester.reply(text, _buttons(tr, rows))


def _line(tr: Translator, row: DeviceRow) -> Text:
    return sentences(
        [f"{row.number}. {row.kind or row.label}"], tr.say("(this one)") if row.is_this else None
    )


def _buttons(tr: Translator, rows: list[DeviceRow]) -> Keyboard:
    each = [
        [
            loose_button(tr.words("Notices to {n}", n=row.number), f"notify {row.number}"),
            loose_button(tr.words("Unlink {n}", n=row.number), f"unlink {row.number}", "danger"),
        ]
        for row in rows
    ]
    last_used = loose_button(tr.words("Notices to the one used last"), "notify auto")
    return [*each, [last_used], [loose_button(tr.words("Link a device"), "link")]]


def _notify(requester: Requester, device: Device) -> None:
    tr, player = requester.tr, requester.player
    player.notified_at = device.address
    player.change_device(device.address, missed_notice=False)
    text = tr.say(
        "Your notices go to number {n} ({device}), or to another if that cannot be reached.",
        n=device.number,
        device=requester.context.deployment.device_label(tr, device.address),
    )
    requester.reply(text)


def _unlink(requester: Requester, device: Device) -> None:
    context, player, tr = requester.context, requester.player, requester.tr
    if device.address == unlinking.device_in_hand(requester).address:
        unlinking.unlink_in_hand(requester, _unlinked_here(tr), _has_left)
        return
    theirs, label = context.translator(player, address=device.address), context.deployment.device_label
    unlinking.unlink(context, player, device.address)
    if device.reachable:
        context.send(Post(to=device.address, text=_unlinked_here(theirs), silent=True))
    done = tr.say("Number {n} ({device}) is unlinked.", n=device.number, device=label(tr, device.address))
    requester.reply(done, [[loose_button(tr.words("Devices"), "devices")]])


def _unlinked_here(tr: Translator) -> Text:
    return tr.say("This device is unlinked. Your seats and results stay with your others.")


def _has_left(tr: Translator, device: str) -> Notice:
    return Notice(tr.say("A device has unlinked itself: {device}.", device=device))
