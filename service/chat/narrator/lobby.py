"""Before the deal: a card for those outside the group, and a few words where there are no cards."""

from service.chat.gsm import segments
from service.chat.messages import Card, Message, Post
from service.chat.narrator.lessons import has_learnt
from service.chat.narrator.share import Share
from service.chat.sms import as_sms, split_into_texts
from service.chat.text import Text, lines, plain, sentences
from service.chat.views import guides, lobby
from service.chat.views.lobby_keys import lobby_keyboard
from service.table.events import Refused, Seated


def lobby_messages(to: Share) -> list[Message]:
    address, code = to.device.address, to.table.code
    is_new, has_cards = Seated(to.seat) in to.events or to.wants_table, to.tr.can.edits
    text = to.answer or _arrival(to)
    if is_new and not has_cards and not to.tr.can.draws_lobby:
        lead, question = (to.reply.text, to.reply.question) if to.reply and to.answer else (text, [])
        text = (
            _texted(to, lead, question)
            if to.tr.can.metered
            else lines(lead, lobby.lobby_text(to.ctx), question)
        )
    messages: list[Message] = [Post(to=address, table=code, text=text)] if text else []
    has_changed = any(not isinstance(event, Refused) for event in to.events)
    if has_cards and (to.wants_table or (has_changed and not to.device.in_group)):
        text = lobby.lobby_text(to.ctx)
        buttons = lobby_keyboard(to.ctx, in_group=False)
        messages.append(Card(to=address, table=code, text=text, buttons=buttons, fresh=is_new, silent=True))
    return messages


def _texted(to: Share, lead: Text, question: Text) -> Text:
    """The fullest lobby that takes no more texts than the barest, whether or not it is a number's first.

    For someone who knows the game, it takes no more segments either.
    """

    def counts(text: Text) -> list[int]:
        return [
            len(split_into_texts(as_sms(lines(first, text)))) for first in (guides.sms_notice(to.tr), None)
        ]

    names_table, knows_game = to.table.code not in plain(lead), has_learnt(to.table, to.device)
    wordings = [lines(lead, each, question) for each in lobby.texted_lobbies(to.ctx, names_table, knows_game)]
    if knows_game:
        return min(wordings, key=lambda text: segments(as_sms(text)))
    return next(text for text in wordings if counts(text) <= counts(wordings[-1]))


def _arrival(to: Share) -> Text:
    arrived = next((e.seat for e in to.events if isinstance(e, Seated) and e.seat != to.seat), None)
    # A text costs money, so only whoever is gathering the table hears of each arrival.
    gathers = to.tr.can.metered and to.seat == 0 and not to.table.group and not to.sleeps
    if arrived is None or not (gathers or to.tr.can.draws_board):
        return []
    name = to.ctx.name(arrived)
    arrival = to.tr.say("{name} joins table {code}.", name=name, code=to.table.code)
    return sentences(arrival, lobby.next_step(to.ctx) if gathers else None)
