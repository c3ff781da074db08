"""A notice: a message of its own for one person, such as an invitation, which can be taken back."""

from collections.abc import Callable

from msgspec import Struct

from service.chat.buttons import Button, Keyboard, Target, button_data
from service.chat.messages import Message, Post, Ring, TakeBack
from service.chat.narrator.audience import Reader, Recipient
from service.chat.narrator.who import Urgency
from service.chat.text import Span, Text, sentences
from service.chat.translator import Translator
from service.table.model import Table


class Notice(Struct, frozen=True):
    text: Text
    buttons: Keyboard = []
    headline: Text = []
    """For a push, which may show on a locked screen and so holds no names. If empty, `text` is pushed."""


Words = Callable[[Translator], Notice]
"""Words a notice for one device."""


def invitation(tr: Translator, table: Table, text: Text, headline: Text | None = None) -> Notice:
    """A notice that asks its reader to a lobby, with the way to sit down."""
    if not tr.can.buttons:
        return Notice(sentences(text, tr.say("/join {code} accepts.", code=table.code)))
    join = Button(tr.words("Join"), button_data(Target(table.code, table.stamp, 0), "join"), "success")
    return Notice(text, [[join]], headline or [])


def notice_messages(
    reader: Reader, words: Words, urgency: Urgency, code: str | None, subject: str
) -> list[Message]:
    """The notice for every screen of the reader's, and for their chat. At most one of them rings."""
    rung_at = reader.rung_at if urgency is Urgency.RING else None
    messages: list[Message] = []
    for to in reader.devices:
        can, rings = to.tr.can, to is rung_at
        if not (to.reachable and (can.draws_board or to is reader.told_at)):
            continue
        if can.metered and urgency < Urgency.NOW:
            continue
        notice = words(to.tr)
        post = Post(to=to.address, table=code, text=notice.text, buttons=notice.buttons, subject=subject)
        post.is_alert, post.silent = True, not rings
        if not can.draws_board:
            post.quiet = to.quiet if rings or can.metered else None
        elif rings:
            post.ring = Ring(notice.headline or notice.text, to.quiet)
        messages.append(post)
    return messages


def mention(to: Recipient, name: str, text: Text, table: Table, group: Recipient, silent: bool) -> Post:
    """How a member of the group is rung who has no private chat."""
    text = sentences([Span(name, "mention", to.address), ":"], text)
    return Post(
        to=group.address, topic=table.topic, table=table.code, text=text, silent=silent, fleeting=True
    )


def taken_back(reader: Reader, code: str | None, subject: str) -> list[Message]:
    """For every device, as the notice may have gone to one that is no longer the first choice."""
    return [
        TakeBack(to=to.address, table=code, subject=subject, text=[]) for to in reader.devices if to.reachable
    ]
