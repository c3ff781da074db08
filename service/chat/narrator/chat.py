"""Words for a private chat: the answer, the news and the prompt in one message, which may be an edit."""

from itertools import pairwise

from engine.events import AnyCall, AnyClaim, Dealt, OpenRoll
from service.chat.messages import Card, Message, Secret
from service.chat.narrator import parts
from service.chat.narrator.lessons import has_learnt, teach
from service.chat.narrator.notices import Notice
from service.chat.narrator.share import Share
from service.chat.narrator.talk import owed_talk
from service.chat.narrator.who import Urgency, urgency
from service.chat.pictures import Picture
from service.chat.text import Text, paragraphs
from service.chat.views import alerts, card, teaching
from service.chat.views.talk import reactions_to
from service.table.events import CameBack, Forced, News, Resumed, TurnNotice, ends_round, news_in


def chat_messages(to: Share) -> list[Message]:
    state, is_tapped = to.read_state, to.reply is not None and to.reply.tapped_prompt
    if to.reply and to.reply.in_private and not is_tapped and _is_prompt_outdated(to):
        del state.prompted_after[to.seat]  # What they typed stands below it, and so must the answer.
    refreshes = _refreshes_prompt(to)
    if to.seat in state.stale_prompts:
        return []
    is_resumed = to.may_move and to.turn is not None and to.turn.noticed and Resumed in map(type, to.events)
    prompts = to.gets_prompt or refreshes or is_resumed
    if is_tapped and not (prompts or news_in(to.events)):
        return []  # The first tap of a bid leaves the prompt as it is, for the second.
    closes = _is_prompt_outdated(to) and not (prompts or to.answer or to.wants_table)
    # An edit cannot ring, which whoever has just moved does not need.
    is_edit = is_tapped or ((refreshes or closes) and (to.reply is not None or not to.rings))
    if not (prompts or is_edit or to.is_due or _has_news(to)):
        if _follows_group(to) and not (to.own_news or to.held_until or to.sleeps or to.is_away):
            to.mark_heard()  # Whoever is asleep or away gets it in their catch-up.
        return []
    if not ((is_edit and not (prompts and to.sleeps)) or is_resumed) and to.hold_back():
        return []
    retells = is_edit and (refreshes or (not prompts and (to.table.has_several_cups or not is_tapped)))
    messages = [*_closed_lobby(to), *_message(to, prompts, is_edit, retells)]
    to.mark_heard()
    return messages


def _follows_group(to: Share) -> bool:
    """Whether the group tells them the news. Whoever is moving in private hears the outcome there too."""
    return to.device.in_group and not (to.reply and (to.reply.in_private or to.table.has_several_cups))


def _has_news(to: Share) -> bool:
    """Whether there is news that is worth a silent message."""
    if _follows_group(to):
        is_playing = bool(to.table.lives[to.seat]) and not to.is_away
        return to.has_new_dice or (is_playing and to.sleeps and any(map(ends_round, to.unheard)))
    if to.reply or to.table.ending:
        return bool(to.unheard) or to.gets_result
    # News of other cups can wait for their answer, and must not push their prompt out of sight.
    is_prompted = to.may_move and to.turn is not None and to.turn.noticed and to.table.has_several_cups
    return bool(to.unheard) and not (to.is_away or is_prompted)


def _message(to: Share, prompts: bool, is_edit: bool, retells: bool) -> list[Message]:
    """An edit wipes out what the message said, so one that `retells` has the seat's own part again."""
    ctx, state, news = to.ctx, to.read_state, _news(to)
    story = parts.story(to, _visit(to, news) if retells else news, prompts, is_edit)
    if bluff := alerts.got_through(ctx, to.seat):
        story.insert(0, bluff)
    if prompts:
        is_new = teach(ctx, to.seat, to.device)
        lessons = teaching.lessons_in_view(ctx, to.seat) if is_new or retells else None
        end = parts.prompt(to, ctx, to.device, lessons)
    else:
        # In a group the card says who is next, and stays true.
        end = parts.closing(to, says_who_is_next=bool(story) and not to.device.in_group)
        story += _where_it_goes_on(to, news, is_edit) if to.reply else []
    picture = parts.picture(to.audience, to.ctx) if to.gets_result and not to.device.in_group else None
    if picture and story:
        return _news_and_result(
            to, paragraphs(owed_talk(to), to.answer, _spaced(story)), end, picture, is_edit
        )
    text = paragraphs(to.answer, _spaced(story), end.text) or (card.heading(to.ctx) if is_edit else [])
    if not text:
        return []
    rings = to.rings or bool(to.answer)
    text = paragraphs(owed_talk(to), text) if state.talk else text
    message = parts.secret(to, to.device, text, end.buttons, prompts, rings)
    message.replaces_prompt, message.picture = is_edit, picture
    if is_edit and to.device.in_group and not to.table.ending:
        message.only_closes = not (prompts or to.answer or to.own_news or to.has_new_dice or state.talk)
    message.perishable = prompts and not (story or to.reply or to.has_new_dice)
    if story and not (end.buttons or to.device.in_group):
        message.key, message.buttons = reactions_to(to.ctx, to.unheard)
        message.buttons = message.buttons or to.ctx.additions.to_card(to.ctx, to.seat)
    if prompts and not (is_edit and to.seat in state.prompted_after):
        state.prompted_after[to.seat] = state.heard.get(to.seat, 0)
    elif not prompts and (is_edit or _is_prompt_outdated(to)):
        state.prompted_after.pop(to.seat, None)
        message.turn = 0  # It belongs to no turn, so the last prompt loses its buttons.
    return [message]


def _where_it_goes_on(to: Share, news: list[News], is_edit: bool) -> list[Text]:
    """For a newcomer in a group who has just made a claim: this chat may stay quiet from here on."""
    has_claimed = any(parts.is_just_said(to, event, is_edit) for event in news)
    is_needed = has_claimed and to.device.in_group and not has_learnt(to.table, to.device)
    return [to.tr.say("The group shows what comes of it.")] if is_needed else []


def _news_and_result(to: Share, news: Text, end: Notice, picture: Picture, is_edit: bool) -> list[Message]:
    """The last news goes ahead in silence, so that a picture which is forwarded has a short caption."""
    first = parts.secret(to, to.device, news, [], prompts=False, rings=False)
    first.replaces_prompt, first.turn = is_edit, 0
    result = parts.secret(to, to.device, end.text, end.buttons, prompts=False, rings=to.rings)
    result.picture = picture
    to.read_state.prompted_after.pop(to.seat, None)
    return [first, result]


def _news(to: Share) -> list[News]:
    """A member of the group gets only their own news, unless they have missed a stretch of the game."""
    night = to.device.quiet
    has_slept = night is not None and to.held_until is not None and night.covers(to.held_until - 1)
    was_moved_for = CameBack(to.seat) in to.unheard or Forced in map(type, to.own_news)
    catches_up = was_moved_for or (has_slept and any(map(ends_round, to.unheard)))
    return to.own_news if _follows_group(to) and not catches_up else to.unheard


def _visit(to: Share, news: list[News]) -> list[News]:
    """That news, and the seat's own part in all that has happened since its prompt."""

    def is_own(event: News) -> bool:
        if isinstance(event, AnyCall):
            return to.seat in (event.caller, event.claim.seat)
        return isinstance(event, AnyClaim | OpenRoll) and event.seat == to.seat

    state = to.read_state
    visit = state.since(min(state.prompted_after.get(to.seat, state.total), state.heard.get(to.seat, 0)))
    return [event for event in visit if is_own(event) or any(event is each for each in news)]


def _refreshes_prompt(to: Share) -> bool:
    """Whether to edit an open prompt, as news of the seat's own has come. One more cup is not worth a call.

    While another player answers cup after cup, the edit is put off until their last.
    """
    if was_stale := to.seat in (stale := to.read_state.stale_prompts):
        stale.remove(to.seat)
    if not (to.may_move and to.turn and to.turn.noticed and to.table.has_several_cups) or to.ping or to.reply:
        return False
    has_own_news = any(urgency(event, to.table, to.seat) is Urgency.QUIET for event in to.own_news)
    is_stale = was_stale or has_own_news
    if is_stale and to.audience.is_mid_visit:
        stale.append(to.seat)
    return is_stale


def _is_prompt_outdated(to: Share) -> bool:
    """Whether the chat shows a prompt that can no longer be answered."""
    return to.seat in to.read_state.prompted_after and (not to.may_move or isinstance(to.ping, TurnNotice))


def close_prompt(to: Share) -> list[Message]:
    """Edit an outdated prompt that no message has replaced: its player has left, sleeps or is elsewhere."""
    is_replaced = to.gets_prompt and to.tr.can.edits
    if is_replaced or not _is_prompt_outdated(to):
        return []
    del to.read_state.prompted_after[to.seat]
    return [
        Secret(
            to=chat.address,
            table=to.table.code,
            text=card.heading(to.audience.view_context(chat.tr)),
            silent=True,
            replaces_prompt=True,
            only_closes=True,
        )
        for chat in [each for each in to.reader.devices if each.tr.can.edits and each.reachable][:1]
    ]


def _closed_lobby(to: Share) -> list[Message]:
    """Take the buttons off a private lobby card."""
    if to.device.in_group or to.read_state.practice is not None:
        return []
    if to.table.cups and not any(isinstance(event, Dealt) and event.round == 1 for event in to.unheard):
        return []
    return [Card(to=to.device.address, table=to.table.code, text=card.heading(to.ctx), is_last=True)]


def _spaced(story: list[Text]) -> Text:
    """One line an event, with air around those that take several."""
    text = [*story[0]] if story else []
    for before, line in pairwise(story):
        text += ["\n\n" if "\n" in before or "\n" in line else "\n", *line]
    return text
