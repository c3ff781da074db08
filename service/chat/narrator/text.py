"""Words for a phone. Each text rings and costs money, so news rides with the next one that must go."""

from copy import copy
from typing import NamedTuple

from engine.events import AnyClaim, Dealt, Penalised
from service.chat.gsm import segments
from service.chat.messages import Message
from service.chat.narrator import parts
from service.chat.narrator.lessons import has_learnt, teach, untaught
from service.chat.narrator.share import Share
from service.chat.narrator.talk import owed_talk
from service.chat.narrator.who import Urgency
from service.chat.sms import as_sms, room_left, with_catch_up
from service.chat.text import Text, lines
from service.chat.views import alerts, cups, teaching
from service.table.events import News, Restored, TimedOut


class Wording(NamedTuple):
    """One way to word a text. They are listed from the fullest to the barest."""

    story: list[Text]
    end: Text


def text_messages(to: Share) -> list[Message]:
    if not (to.is_due or (to.reply and (to.unheard or to.gets_result))) or to.hold_back():
        return []
    # A text drops its oldest news first, which must not be that their time ran out.
    vital = [
        event
        for event in to.own_news
        if isinstance(event, TimedOut | Penalised | Restored) and to.urgency_of(event) >= Urgency.NOW
    ]
    lead = lines(to.answer, _new_options(to), _several_cups(to), *(parts.line(to, event) for event in vital))
    news = [event for event in to.unheard if event not in vital]
    text = _cheapest(lead, _prompting(to, lead, news) if to.gets_prompt else _closing(to, news, bool(vital)))
    to.mark_heard()
    if not text:
        return []
    fuller = lines(alerts.got_through(to.ctx, to.seat), text)  # It is not worth a segment.
    text = fuller if segments(as_sms(fuller)) == segments(as_sms(text)) else text
    text = lines(text, owed_talk(to, room_left(text)))
    return [parts.secret(to, to.device, text, [], to.gets_prompt, to.rings or bool(to.answer))]


def _new_options(to: Share) -> Text:
    """A phone has no lobby that changes, so its first text of the game has the options as they now are."""
    return alerts.options_now(to.ctx) if _is_first(to) and to.read_state.has_new_options else []


def _several_cups(to: Share) -> Text:
    """A game's first text explains them, and that is not news that may be dropped for room."""
    return cups.explanation(to.ctx) if _is_first(to) and not to.table.ending else []


def _is_first(to: Share) -> bool:
    return to.table.game is not None and not to.read_state.heard.get(to.seat)


def _prompting(to: Share, lead: Text, news: list[News]) -> list[Wording]:
    """A lesson may take the place of earlier claims, but of no other news. Else it waits for another turn."""
    ctx = copy(to.ctx)
    ctx.untaught = untaught(ctx, to.device)
    prompt = parts.prompt(to, ctx, to.device).text
    # The news is worded first, as it may speak of the last advice, which `teach` replaces.
    outcomes, story = _outcomes(to, news), parts.story(to, news, prompts=True)

    def leaves_room(lessons: Text) -> bool:
        return room_left(lines(lead, *outcomes, lessons, prompt)) > 1

    is_new = teach(to.ctx, to.seat, to.device, leaves_room)
    end = lines(prompt, teaching.lessons_in_view(to.ctx, to.seat) if is_new else None)
    wordings = [Wording(story, end), Wording(outcomes, end)]
    if terse := _tersely(to):
        # With `norepeat`, wording the prompt has used up the seat's one hearing of the claim.
        end = end if ctx.hides_claims else parts.prompt(terse, terse.ctx, to.device).text
        wordings += [Wording(outcomes, end), Wording(_outcomes(terse, news), end)]
    return wordings


def _closing(to: Share, news: list[News], has_vital_news: bool) -> list[Wording]:
    story = parts.story(to, news, prompts=False)
    has_news = bool(story) or has_vital_news
    end = parts.closing(to, says_who_is_next=has_news).text
    wordings = [Wording(story, end), Wording(_outcomes(to, news), end)]
    if terse := _tersely(to):
        outcomes = _outcomes(terse, news)
        wordings += [Wording(outcomes, end), Wording(outcomes, parts.closing(terse, has_news).text)]
    return wordings


def _outcomes(to: Share, news: list[News]) -> list[Text]:
    """The story without the others' claims. The seat's own stays, as it shows that the move has arrived."""
    kept = [e for e in news if not isinstance(e, AnyClaim | Dealt) or parts.is_just_said(to, e)]
    return parts.story(to, kept, prompts=False)


def _tersely(to: Share) -> Share | None:
    """The same share in the fewest words. None in a player's first game, which spells everything out."""
    if to.read_state.practice is not None or not has_learnt(to.table, to.device):
        return None
    return to.tersely()


def _cheapest(lead: Text, wordings: list[Wording]) -> Text:
    """The fullest of the wordings that cost least. If none fits a text, the barest loses its oldest news."""
    costs = [segments(as_sms(lines(lead, *story, end))) for story, end in wordings]
    story, end = wordings[costs.index(min(costs)) if min(costs) <= 2 else -1]
    return with_catch_up(lead, story, end)
