"""Before the deal: a card for those outside the group, and a few words for phones and screens."""

from service.chat.messages import Card, Message, Post
from service.chat.narrator.seat_news import Addressee
from service.chat.text import Text, lines, sentences
from service.chat.views import lobby
from service.table.events import Refused, Seated


def lobby_letter(to: Addressee) -> list[Message]:
    address, code, deployment = to.reader.address, to.table.code, to.room.deployment
    is_new, is_chat = Seated(to.seat) in to.events or to.wants_table, to.tr.can.edits
    text = to.answer or _arrival(to)
    if is_new and not is_chat and not to.tr.can.draws_lobby:
        text = lines(text, lobby.lobby_text(to.ctx, deployment, to.tr.zone is None))
    messages: list[Message] = [Post(to=address, table=code, text=text)] if text else []
    has_changed = any(not isinstance(event, Refused) for event in to.events)
    if is_chat and (to.wants_table or (has_changed and not to.reader.in_group)):
        text = lobby.lobby_text(to.ctx, deployment, to.tr.zone is None)
        buttons = lobby.lobby_keyboard(to.ctx, deployment, in_group=False)
        messages.append(Card(to=address, table=code, text=text, buttons=buttons, fresh=is_new, silent=True))
    return messages


def _arrival(to: Addressee) -> Text:
    arrived = next((e.seat for e in to.events if isinstance(e, Seated) and e.seat != to.seat), None)
    # A text costs money, so only whoever is gathering the table hears of each arrival.
    gathers = to.tr.can.metered and to.seat == 0 and not to.table.group and not to.sleeps
    if arrived is None or not (gathers or to.is_on_screen):
        return []
    name = to.ctx.name(arrived)
    arrival = to.tr.say("{name} joins table {code}.", name=name, code=to.table.code)
    return sentences(arrival, lobby.next_step(to.ctx) if gathers else None)
