"""The parts of a seat's message that the renderers share: its news, what ends it, and its envelope."""

from collections.abc import Sequence

from engine.events import AnyClaim, Dealt
from service.chat.buttons import Keyboard
from service.chat.messages import Secret
from service.chat.narrator.audience import Audience, Recipient
from service.chat.narrator.notices import Notice, new_votes, vote_subject
from service.chat.narrator.share import Share
from service.chat.pictures import Picture
from service.chat.text import Text, bold, lines
from service.chat.view_context import ViewContext
from service.chat.views import alerts, card, cups, private, teaching
from service.chat.views.recap import own_place, recap, recap_keyboard
from service.chat.views.result_picture import result_picture
from service.chat.views.story import story_line
from service.chat.views.talk import computer_remark
from service.games import game_of
from service.table.events import (
    CameBack,
    FellAsleep,
    News,
    Nudge,
    Repeated,
    TimedOut,
    TurnNotice,
    Voted,
)

STORY_TOLD = 12
_IN_A_PROMPT = AnyClaim | Dealt


def story(to: Share, news: Sequence[News], prompts: bool, is_edit: bool = False) -> list[Text]:
    """The lines for this news, in a message that `prompts` or not."""
    if to.table.has_several_cups:
        news = [event for event in news if _matters_among_cups(to, event, prompts, is_edit)]
    elif prompts and news and isinstance(news[-1], _IN_A_PROMPT):
        news = news[:-1]  # The prompt itself names the round and the standing claim.
    told = [text for event in news if not _is_outdated(to, event) and (text := line(to, event, is_edit))]
    return told[-STORY_TOLD:]


def _matters_among_cups(to: Share, event: News, prompts: bool, is_edit: bool) -> bool:
    """A prompt names its own cup's claims, and those of the others would only muddle it."""
    if isinstance(event, Dealt):
        # The first prompt explains the cups too, and so does a phone's first text.
        return event.round == 1 and not (prompts or to.tr.can.metered)
    return not isinstance(event, AnyClaim) or is_just_said(to, event, is_edit)


def is_just_said(to: Share, event: News, is_edit: bool = False) -> bool:
    """Whether this is the seat's own claim, which its message answers."""
    is_own = isinstance(event, AnyClaim) and event.seat == to.seat and not event.by_stand_in
    return is_own and to.reply is not None and (is_edit or event in to.events)


def _is_outdated(to: Share, event: News) -> bool:
    if isinstance(event, Voted):
        vote = next((vote for vote in to.table.votes if vote.target == event.target), None)
        has_notice = vote_subject(event.target) in to.read_state.notices.get(to.seat, ())
        return vote is None or event in new_votes(to) or (has_notice and vote.voters[0] == event.seat)
    return event == CameBack(to.seat) or (isinstance(event, FellAsleep) and to.table.status != "asleep")


def line(to: Share, event: News, is_edit: bool = False) -> Text:
    ctx = to.ctx
    if type(event) in (TimedOut, Voted) and (own := alerts.own_news(ctx, to.seat, event)):
        return own
    if isinstance(event, AnyClaim) and is_just_said(to, event, is_edit):
        claim = bold(game_of(to.table).claim_label(to.tr, event))
        return cups.signed(ctx, event.cup, to.tr.say("You say {claim}.", claim=claim))
    aside = teaching.consolation(ctx, to.seat, event) or computer_remark(ctx, event)
    return lines(story_line(ctx, event), aside)


def result(ctx: ViewContext, seat: int | None) -> Notice:
    """How a game's end is told on every device: to a seat, or else to the group."""
    place = own_place(ctx, seat) if seat is not None and ctx.is_brief else None
    return Notice(lines(recap(ctx), place), recap_keyboard(ctx, is_in_group=seat is None))


def picture(audience: Audience, ctx: ViewContext) -> Picture | None:
    """The result's, for a device that shows one."""
    return result_picture(ctx, audience.story()) if ctx.tr.can.shows_pictures and ctx.table.places else None


def prompt(to: Share, ctx: ViewContext, device: Recipient, lessons: Text | None = None) -> Notice:
    nudge = to.ping if isinstance(to.ping, Nudge) else None
    text = private.prompt(ctx, to.seat, _tells_claim(to, device), nudge, lessons)
    link = card.table_link(ctx, device.address, in_group=False)
    advice = private.advice(ctx, to.seat)
    return Notice(lines(text, advice) if advice else text, [*private.prompt_keyboard(ctx, to.seat), *link])


def _tells_claim(to: Share, device: Recipient) -> bool:
    """With `norepeat`, this uses up the seat's one hearing. A board has a button to listen instead."""
    if not to.ctx.hides_claims:
        return True
    is_heard_here = device is to.reader.rung_at and not device.tr.can.draws_board
    is_said = isinstance(to.ping, TurnNotice) or Repeated in map(type, to.events)
    return is_heard_here and is_said and to.read_state.listen(to.seat)


def closing(to: Share, says_who_is_next: bool) -> Notice:
    """What ends a message that is no prompt."""
    ctx, seat = to.ctx, to.seat
    if to.table.ending:
        return result(ctx, seat) if to.gets_result else Notice([])
    if to.wants_table:
        buttons = [*ctx.additions.to_card(ctx, seat), *card.table_buttons(ctx, seat)]
        return Notice(private.status(ctx, seat), buttons)
    if to.is_away and TimedOut(seat) in to.unheard:
        text = to.tr.say("/back takes your seat again.")
        if ctx.names_table:
            text = to.tr.say("/back takes your seat at table {code} again.", code=to.table.code)
        return Notice(text, alerts.way_back(ctx))
    waiting = private.waiting_line(ctx, seat) if says_who_is_next and not to.is_away else None
    return Notice(lines(waiting, private.dice_report(ctx, seat) if to.has_new_dice else None))


def secret(to: Share, device: Recipient, text: Text, buttons: Keyboard, prompts: bool, rings: bool) -> Secret:
    """The seat's message for that device. Only where its player is rung is it the turn's notice."""
    is_rung_here, now = device is to.reader.rung_at, to.audience.now
    return Secret(
        to=device.address,
        table=to.table.code,
        turn=to.ctx.turn_number,
        text=text,
        buttons=buttons,
        silent=not (rings and is_rung_here) or (device.is_at_night(now) and not to.reply),
        perishable=prompts,
        is_prompt=prompts,
        is_notice=prompts and is_rung_here and to.turn is not None and to.turn.notice_queued is not None,
        notice=to.turn.notices if to.turn else 0,
        is_nudge=isinstance(to.ping, Nudge),
        quiet=None if to.reply or not device.tr.can.notifies else device.quiet_from(now),
    )
