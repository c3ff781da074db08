"""Who gets table talk and reactions. Neither passes the referee or enters the story, and neither pings."""

from functools import partial

from service.chat.gsm import TWO_SEGMENTS, cut, septets, short_names
from service.chat.messages import Bubble, Message, NewButtons, Post
from service.chat.narrator.audience import Audience
from service.chat.narrator.board import drawn
from service.chat.narrator.share import Share
from service.chat.read_state import Remark
from service.chat.sms import as_sms
from service.chat.text import Text, lines, plain
from service.chat.views.talk import reaction_buttons, talk_line
from service.table.marks import marked

_SHORTEST_CUT = 80
"""With less room than this, a long line waits for the next text."""


def talk_messages(audience: Audience, player: str, remark: Remark, in_group: bool) -> list[Message]:
    """Each seat gets what it would not otherwise see. `in_group` is where `player` said it."""
    table, bubble = audience.table, Bubble(marked(remark.name, remark.uid), marked(remark.text, remark.uid))
    post = partial(
        Post, table=table.code, text=_line(remark), speaker=bubble.name, silent=True, expendable=True
    )
    messages: list[Message] = []
    if audience.group and not in_group:
        messages.append(post(to=audience.group.address, topic=table.topic))
    for listener, to in audience.players.items():
        can, seat = to.tr.can, table.seat_of(listener)
        if listener != player and not to.hears(remark.speaker):
            continue
        messages += [post(to=screen.address, bubble=bubble) for screen in audience.readers[listener].screens]
        if listener == player or can.draws_board or to.in_group or not to.reachable:
            continue
        if not (can.metered or (can.notifies and to.sleeps(audience.now))):
            messages.append(post(to=to.address))
        elif seat is not None:
            remark.owed_to.append(seat)
    if remark.owed_to:
        audience.read_state.keep_talk(remark)
    return messages


def owed_talk(to: Share, room: int | None = None) -> Text:
    """What was said since the seat's last message, to go with its next. A text has only so much `room`."""
    said, heard = list[Text](), []
    for remark in (each for each in to.read_state.talk if to.seat in each.owed_to):
        line = _line(remark) if to.device.hears(remark.speaker) else []
        if room is not None and line:
            if room < min(_SHORTEST_CUT, septets(_for_a_text(remark)) + 1):
                break
            line = [_for_a_text(remark, room - 1)]
            room -= septets(plain(line)) + 1
        said.append(line)
        heard.append(remark)
    to.read_state.hear_talk(to.seat, heard)
    return lines(*said)


def _line(remark: Remark) -> Text:
    return talk_line(marked(remark.name, remark.uid), marked(remark.text, remark.uid))


def _for_a_text(remark: Remark, room: int = TWO_SEGMENTS) -> str:
    """In quotes, so that it cannot pass for our own words. Emoji alone come to nothing."""
    name = marked(short_names([remark.name])[0], remark.uid)
    start, words = f'{name}: "', as_sms([remark.text]).replace('"', "'")
    if septets(start + words) >= room:
        words = cut(words, room - septets(start) - 4) + "..."
    return f'{start}{marked(words, remark.uid)}"' if words else ""


def reaction_messages(audience: Audience, reveal: int) -> list[Message]:
    messages: list[Message] = []
    code = audience.table.code
    outside = [to for to in audience.players.values() if to.reachable and not to.in_group]
    for to in [audience.group, *outside] if audience.group else outside:
        if to.tr.can.edits:
            buttons = [reaction_buttons(audience.view_context(to.tr), reveal)]
            messages.append(NewButtons(to=to.address, table=code, key=reveal, text=[], buttons=buttons))
    for player, reader in audience.readers.items():
        messages += [drawn(audience, player, to) for to in reader.screens]
    return messages
