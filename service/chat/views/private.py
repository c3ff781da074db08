"""What only one seat may read. Hidden dice enter a message here and in `board`, and nowhere else."""

from service.chat.buttons import Keyboard
from service.chat.sms import fits_one_segment
from service.chat.text import Text, bold, lines, paragraphs, sentences
from service.chat.translator import Translator
from service.chat.view_context import ViewContext
from service.chat.views import card
from service.games import game_of
from service.table.events import Nudge


def _dice(ctx: ViewContext, seat: int) -> Text:
    dice = ctx.view(seat).dice
    if not dice:
        return []
    return ctx.tr.say("Your dice: {dice}", dice=bold(game_of(ctx.table).dice_label(ctx.tr, dice)))


def dice_report(ctx: ViewContext, seat: int) -> Text:
    tr = ctx.tr
    return sentences(
        tr.say("Table {code}, round {n}.", code=ctx.table.code, n=ctx.public.round),
        _dice(ctx, seat) or tr.say("You hold no dice just now."),
    )


def tap_my_dice(tr: Translator) -> Text:
    """For a group, in place of dice that have no private way to go."""
    return tr.say("Tap My dice on the card, and only you will see them.")


def prompt(ctx: ViewContext, seat: int, with_claim: bool, nudge: Nudge | None = None) -> Text:
    """All that the seat on turn needs in order to move. By SMS it fits one segment."""
    tr, game = ctx.tr, game_of(ctx.table)
    situation, choices = game.situation(ctx, with_claim), game.choices(ctx)
    lives = ctx.table.lives[seat]
    if tr.can.metered:
        urgency = None
        if nudge:
            urgency = tr.say("Last call!") if nudge.last_call else tr.say("Waiting!")
        left = sentences(tr.say("Lives: {lives}.", lives=lives), ctx.deadline())
        facts, dice = (
            sentences([f"{ctx.table.code}:"], urgency, situation, choices, left),
            _dice(ctx, seat),
        )
        warned = sentences(facts, _warning(ctx, nudge), dice)
        return warned if fits_one_segment(warned) else sentences(facts, dice)
    if nudge is None:
        call = tr.words("Your turn!")
    else:
        call = tr.words("⏰ Last call!") if nudge.last_call else tr.words("⏰ Still your turn.")
    return lines(
        sentences([bold(call)], card.heading(ctx)),
        *card.notes(ctx),
        card.claims_so_far(ctx) if tr.can.edits else None,
        sentences(situation, choices),
        sentences(
            tr.count("You have {n} life.", "You have {n} lives.", lives),
            ctx.deadline(),
            _warning(ctx, nudge),
        ),
        _dice(ctx, seat),
    )


def _warning(ctx: ViewContext, nudge: Nudge | None) -> Text:
    if nudge is None or not nudge.last_call:
        return []
    if ctx.table.options.timeout == "penalty":
        return ctx.tr.say("Being late costs a life.")
    return ctx.tr.say("Then a stand-in plays until /back.")


def prompt_keyboard(ctx: ViewContext, with_claims: bool = True) -> Keyboard:
    moves = game_of(ctx.table).keyboard(ctx, with_claims=with_claims)
    return [*moves, *card.table_buttons(ctx, anyone_away=False, with_dice=False)]


def waiting_line(ctx: ViewContext) -> Text:
    turn = ctx.table.turn
    if turn is None or ctx.table.status != "playing" or turn.seat not in ctx.table.present_humans():
        return []
    return ctx.tr.say("Table {code} waits for {name}.", code=ctx.table.code, name=ctx.name(turn.seat))


def status(ctx: ViewContext, seat: int | None) -> Text:
    """The table for someone who is not on turn."""
    tr = ctx.tr
    dice = None if seat is None else _dice(ctx, seat)
    if tr.can.metered:
        return sentences([f"{ctx.table.code}:"], card.state_of_play(ctx), ctx.lives_line(), dice)
    return paragraphs(card.card_text(ctx), dice)


def plan_status(ctx: ViewContext, seat: int) -> Text:
    tr, plan = ctx.tr, ctx.table.seats[seat].plan
    if plan is None:
        return tr.say("You have no plan.")
    if plan.threshold is None:
        return tr.say("Your secret plan: the stand-in takes your next turn this round.")
    label = game_of(ctx.table).move_label(tr, plan.threshold)
    return tr.say("Your secret plan: call {claim} or higher this round.", claim=bold(label))
