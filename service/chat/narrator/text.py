"""Words for a phone. Each text rings and costs money, so news rides with the next one that must go."""

from copy import copy

from engine.events import AnyClaim, Dealt, Penalised
from service.chat.gsm import segments
from service.chat.messages import Message
from service.chat.narrator import parts
from service.chat.narrator.lessons import teach, untaught
from service.chat.narrator.share import Share
from service.chat.narrator.talk import owed_talk
from service.chat.narrator.who import Urgency
from service.chat.sms import as_sms, room_left, with_catch_up
from service.chat.text import Text, lines
from service.chat.views import alerts, teaching
from service.table.events import Restored, TimedOut


def text_messages(to: Share) -> list[Message]:
    if not (to.is_due or (to.reply and (to.unheard or to.gets_result))) or to.hold_back():
        return []
    # A text drops its oldest news first, which must not be that their time ran out.
    vital = [
        event
        for event in to.own_news
        if isinstance(event, TimedOut | Penalised | Restored) and to.urgency_of(event) >= Urgency.NOW
    ]
    lead = lines(to.answer, _new_options(to), *(parts.line(to, event) for event in vital))
    news = [event for event in to.unheard if event not in vital]
    story = parts.story(to, news, to.gets_prompt)
    outcomes = [event for event in news if not isinstance(event, AnyClaim | Dealt)]
    if to.gets_prompt:
        text = _with_prompt(to, lead, story, parts.story(to, outcomes, prompts=False))
    else:
        end = parts.closing(to, says_who_is_next=bool(story or vital)).text
        text = _cheaper(lead, story, parts.story(to, outcomes, prompts=False), end)
    to.mark_heard()
    if not text:
        return []
    fuller = lines(parts.got_through(to), text)  # It is not worth a segment.
    text = fuller if segments(as_sms(fuller)) == segments(as_sms(text)) else text
    text = lines(text, owed_talk(to, room_left(text)))
    return [parts.secret(to, to.device, text, [], to.gets_prompt, to.rings or bool(to.answer))]


def _new_options(to: Share) -> Text:
    """A phone has no lobby that changes, so its first text of the game has the options as they now are."""
    is_first = to.table.game is not None and not to.read_state.heard.get(to.seat)
    return alerts.options_now(to.ctx) if is_first and to.read_state.has_new_options else []


def _with_prompt(to: Share, lead: Text, story: list[Text], outcomes: list[Text]) -> Text:
    """A lesson may take the place of earlier claims, but of no other news. Else it waits for another turn."""
    ctx = copy(to.ctx)
    ctx.untaught = untaught(ctx, to.device)
    prompt = parts.prompt(to, ctx, to.device).text

    def leaves_room(lessons: Text, news: list[Text]) -> bool:
        return room_left(lines(lead, *news, lessons, prompt)) > 1

    is_new = teach(to.ctx, to.seat, to.device, lambda lessons: leaves_room(lessons, outcomes))
    lessons = teaching.lessons_in_view(to.ctx, to.seat) if is_new else []
    news = outcomes if lessons and not leaves_room(lessons, story) else story
    return _cheaper(lead, news, outcomes, lines(prompt, lessons))


def _cheaper(lead: Text, story: list[Text], outcomes: list[Text], end: Text) -> Text:
    """The text with the whole story, unless the claims in it would cost a segment."""
    texts = (with_catch_up(lead, news, end) for news in (story, outcomes))
    return min(texts, key=lambda text: segments(as_sms(text)))
