"""What a letter says: the answer to the player's command, the news, and where that leaves them."""

from engine.events import BidPlaced, Claimed, Dealt
from service.chat.buttons import Keyboard
from service.chat.messages import Card, Message, Post, Secret
from service.chat.narrator.seat_news import Addressee
from service.chat.sms import with_catch_up
from service.chat.text import Text, bold, lines, paragraphs
from service.chat.views import card, private
from service.chat.views.recap import recap, recap_keyboard
from service.chat.views.story import ends_round, story_line
from service.games import claim_label
from service.table.events import (
    AskedAgain,
    CameBack,
    FellAsleep,
    Finished,
    News,
    Nudge,
    Paused,
    TimedOut,
    TurnNotice,
)

STORY_TOLD = 12


def letter(to: Addressee) -> list[Message]:
    story, messages = _story(to), _closed_lobby(to)
    closing, buttons = _closing(to, has_story=bool(story))
    if to.is_on_screen:
        # A screen keeps the table's talk apart from what only its owner may see.
        if to.table.ending:
            story, closing = [*story, closing], []
        messages += [Post(to=to.reader.address, table=to.table.code, text=line) for line in story if line]
        story, buttons = [], []
    if to.tr.can.metered:
        text = with_catch_up(to.answer, story, closing)
    else:
        text = paragraphs(to.answer, _spaced(story), closing)
    return [*messages, _secret(to, text, buttons, has_story=bool(story))] if text else messages


def _closed_lobby(to: Addressee) -> list[Message]:
    """Take the buttons off a private lobby card."""
    was_lobby = to.table.game is None or any(isinstance(e, Dealt) and e.round == 1 for e in to.unheard)
    if not to.tr.can.edits or to.reader.in_group or not was_lobby:
        return []
    return [Card(to=to.reader.address, table=to.table.code, text=card.heading(to.ctx), is_last=True)]


def _story(to: Addressee) -> list[Text]:
    night = to.reader.quiet
    has_slept = night is not None and to.owed_at is not None and night.covers(to.owed_at - 1)
    catches_up = CameBack(to.seat) in to.unheard or (has_slept and any(map(ends_round, to.unheard)))
    news = to.personal_news if to.follows_group and not catches_up else to.unheard
    if to.gets_prompt and not to.is_on_screen and news and isinstance(news[-1], Claimed | BidPlaced | Dealt):
        # The prompt itself names the round and the standing claim.
        news = news[:-1]
    outdated = (CameBack(to.seat), None if to.table.status == "asleep" else FellAsleep())
    told = (_line(to, event) for event in news if event not in outdated)
    return [line for line in told if line][-STORY_TOLD:]


def _line(to: Addressee, event: News) -> Text | None:
    if to.asker and isinstance(event, Claimed | BidPlaced) and event.seat == to.seat and event in to.events:
        claim = bold(claim_label(to.tr, event))
        return to.tr.say("You say {claim}.", claim=claim)
    return story_line(to.ctx, event)


def _spaced(story: list[Text]) -> Text:
    """One line an event, with air around those that take several."""
    text: Text = []
    for before, line in zip([None, *story], story, strict=False):
        if before is not None:
            text.append("\n\n" if "\n" in before or "\n" in line else "\n")
        text += line
    return text


def _closing(to: Addressee, has_story: bool) -> tuple[Text, Keyboard]:
    ctx, seat = to.ctx, to.seat
    if to.table.ending:
        is_news = Finished() in to.events or to.owed_at is not None
        return (recap(ctx), recap_keyboard(ctx)) if is_news or to.wants_table else ([], [])
    if to.gets_prompt:
        nudge = to.ping if isinstance(to.ping, Nudge) else None
        return private.prompt(ctx, seat, _tells_claim(to), nudge), private.prompt_keyboard(ctx)
    if to.wants_table:
        return private.status(ctx, seat), card.table_buttons(ctx, to.is_away, with_dice=False)
    if to.is_away:
        back = ctx.button(to.tr.words("I'm back"), "back", "success")
        hint = to.tr.say("/back takes your seat at table {code} again.", code=to.table.code)
        return (hint, [[back]]) if TimedOut(seat) in to.unheard else ([], [])
    waiting = private.waiting_line(ctx) if has_story and not to.is_on_screen else None
    return lines(waiting, private.dice_report(ctx, seat) if to.has_new_dice else None), []


def _tells_claim(to: Addressee) -> bool:
    """With `norepeat`, this uses up the seat's one hearing."""
    if not to.ctx.hides_claims:
        return True
    listened = to.table.telling.listened
    if to.seat in listened or not (isinstance(to.ping, TurnNotice) or to.claim_was_repeated):
        return False
    listened.append(to.seat)
    return True


def _secret(to: Addressee, text: Text, buttons: Keyboard, has_story: bool) -> Secret:
    is_asked = any(isinstance(event, AskedAgain | Paused) for event in to.personal_news)
    outlives_turn = not to.is_on_screen and (has_story or to.answer or to.has_new_dice)
    return Secret(
        to=to.reader.address,
        table=to.table.code,
        turn=to.table.turn_number,
        text=text,
        buttons=buttons,
        silent=not (to.ping or to.answer or is_asked or Finished() in to.events),
        # A late prompt by text would invite a move on a claim that no longer stands.
        perishable=to.gets_prompt and (to.tr.can.metered or not outlives_turn),
        is_notice=isinstance(to.ping, TurnNotice),
        is_nudge=isinstance(to.ping, Nudge),
        quiet=to.quiet,
    )
