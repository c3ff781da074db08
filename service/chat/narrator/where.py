"""Step two, where: which of a person's devices is told."""

from collections.abc import Sequence

from service.chat.narrator.audience import Reader, Recipient
from service.chat.narrator.who import Urgency


def where(devices: Sequence[Recipient], urgency: Urgency) -> Recipient:
    """The device for something of that urgency. `devices` come with the one that is preferred first.

    A page or Mini App counts while it is in view. Once it is closed or minimised it can only ring, and only
    if it has push: all else goes to the person's chat, unless that would cost a text.
    """
    best = min(devices, key=_obstacles)
    if urgency is Urgency.RING or best.state != "push":
        return best
    return next((each for each in devices if each.tr.can.edits and (each.reachable or each.in_group)), best)


def _obstacles(device: Recipient) -> tuple[bool, ...]:
    """What speaks against a device, the gravest first. A chat that is closed may still see its group."""
    return not (device.reachable or device.in_group), device.state == "unattended", not device.reachable


def reader_at(devices: Sequence[Recipient], in_hand: bool = False) -> Reader:
    """The person with these devices. If they have the first `in_hand`, they are told and rung there."""
    first = devices[0]
    if len(devices) == 1:
        return Reader(devices, first, first, devices if first.tr.can.draws_board else ())
    screens = [each for each in devices if each.tr.can.draws_board]
    if in_hand:
        return Reader(devices, first, first, screens)
    return Reader(devices, where(devices, Urgency.QUIET), where(devices, Urgency.RING), screens)
