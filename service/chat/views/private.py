"""What only one seat may read: the one door through which hidden dice enter a message during a game.

Whatever shows a seat's dice, or is worked out from them, is made here, and must go to its player alone:
in a `Secret`, a `Board` or a pop-up. test_hidden_dice.py fails if another module looks at them.
"""

from copy import copy

from engine.dice import Dice
from engine.games import View
from service.chat.buttons import Keyboard
from service.chat.messages import PickRow
from service.chat.sms import fits_one_segment
from service.chat.text import Text, bold, lines, paragraphs, sentences
from service.chat.translator import Translator
from service.chat.view_context import ViewContext
from service.chat.views import card, cups
from service.chat.views.story import lives_line
from service.games import game_of
from service.table.events import Nudge


def _own_view(ctx: ViewContext, seat: int) -> View:
    """The cup's game as the seat sees it, with its hidden dice."""
    assert ctx.table.cups, "a lobby has no game to look at"
    return ctx.table.cups.games[ctx.cup].view(seat)


def own_dice(ctx: ViewContext, seat: int | None) -> Dice:
    """The seat's hidden dice in this cup. An onlooker has no seat, and so none."""
    return () if seat is None else _own_view(ctx, seat).dice


def picks(ctx: ViewContext, seat: int) -> list[PickRow]:
    """The claims that a board offers the seat. The one that its dice show is marked."""
    return game_of(ctx.table).picks(ctx, _own_view(ctx, seat))


def odds(ctx: ViewContext, seat: int) -> Text:
    """The seat's chances, given its dice, in the cup that was last shown to it."""
    ctx = ctx.for_cup(ctx.table.seats[seat].cup)
    return cups.in_cup(ctx, ctx.cup, lines(*game_of(ctx.table).odds(ctx, _own_view(ctx, seat))))


def advice(ctx: ViewContext, seat: int) -> Text:
    """What the seat should try with its dice. Empty unless this is a practice game."""
    if ctx.read_state.practice is None:
        return []
    return ["🎓 ", *game_of(ctx.table).advice(ctx, _own_view(ctx, seat))]


def advises_call(ctx: ViewContext, seat: int) -> bool:
    """Whether `advice` tells the seat to call."""
    return ctx.read_state.practice is not None and game_of(ctx.table).advises_call(_own_view(ctx, seat))


def _dice(ctx: ViewContext, seat: int) -> Text:
    dice = own_dice(ctx, seat)
    if not dice:
        return []
    return ctx.tr.say("Your dice: {dice}", dice=game_of(ctx.table).bold_dice(ctx.tr, dice))


def _all_dice(ctx: ViewContext, seat: int) -> Text:
    shown = [ctx.table.seats[seat].cup] if ctx.is_brief else sorted(ctx.table.waiting)
    return lines(*(cups.in_cup(ctx, cup, _dice(ctx.for_cup(cup), seat)) for cup in shown))


def dice_report(ctx: ViewContext, seat: int) -> Text:
    """Of the cup that was last shown to the seat."""
    tr, ctx = ctx.tr, ctx.for_cup(ctx.table.seats[seat].cup)
    where = tr.say("Table {code}, round {n}.", code=ctx.table.code, n=ctx.public.round)
    return cups.in_cup(
        ctx, ctx.cup, sentences(where, _dice(ctx, seat) or tr.say("You hold no dice just now."))
    )


def next_step(ctx: ViewContext, seat: int, with_situation: bool, with_choices: bool) -> Text:
    """For a pop-up: what the seat must do now."""
    game = game_of(ctx.table)
    situation = game.situation(ctx, not ctx.hides_claims) if with_situation else None
    facts = sentences(situation, game.choices(ctx) if with_choices else None)
    return cups.in_cup(
        ctx, ctx.cup, lines(facts, game.reminder(ctx) if with_choices else None, _dice(ctx, seat))
    )


def tap_my_dice(tr: Translator) -> Text:
    """For a group, in place of dice that have no private way to go."""
    return tr.say("Tap My dice on the card, and only you will see them.")


def prompt(
    ctx: ViewContext, seat: int, with_claim: bool, nudge: Nudge | None = None, lessons: Text | None = None
) -> Text:
    """All that the seat on turn needs in order to move. By SMS it fits one segment, and so has no lessons."""
    tr, game = ctx.tr, game_of(ctx.table)
    situation, choices = game.situation(ctx, with_claim), game.choices(ctx)
    lives, table = ctx.table.lives[seat], ctx.table
    is_mid_visit = nudge is None and ctx.turn is not None and ctx.turn.follows
    poker = nudge.poked_by if nudge else None
    poke = None if poker is None else tr.say("👉 {name} pokes you.", name=ctx.names[poker])
    if tr.can.metered:
        urgency = None
        if nudge:
            urgency = poke or (tr.say("Last call!") if nudge.last_call else tr.say("Waiting!"))
        start = sentences(
            [f"{table.code}," if table.has_several_cups else f"{table.code}:"],
            urgency,
            cups.in_cup(ctx, ctx.cup, sentences(situation, choices)),
        )
        left = [game.short_lives(tr, table.options.rules, lives), ctx.deadline()]
        if is_mid_visit:
            left = left[:1] if ctx.turn and ctx.turn.follows_call else []
        more, dice = cups.more_waiting(ctx, seat), _dice(ctx, seat)
        # From the fullest wording to the barest.
        extras = [[*left, _warning(ctx, nudge), more], [*left, more], [*left[1:], more], left[1:], []]
        reminder = game.reminder(ctx)
        texts = (sentences(start, aid, *extra, dice) for aid in (reminder, None) for extra in extras)
        text = next(filter(fits_one_segment, texts), sentences(start, dice))
        if ctx.is_terse or fits_one_segment(text):
            return text
        terse = copy(ctx)
        terse.is_terse = True
        return prompt(terse, seat, with_claim, nudge)
    if nudge is None:
        call = tr.words("Next cup!") if is_mid_visit else tr.words("Your turn!")
        call = tr.words("You have rolled.") if game.has_rolled(ctx, seat) else call
    else:
        call = tr.words("⏰ Last call!") if nudge.last_call else tr.words("⏰ Still your turn.")
    return lines(
        sentences(poke or [bold(call)], card.heading(ctx, seat)),
        *card.notes(ctx),
        None if table.seats[seat].own_turns or nudge or tr.can.draws_board else cups.explanation(ctx),
        cups.label(ctx, ctx.cup),
        card.claims_so_far(ctx) if tr.can.edits else None,
        sentences(situation, choices, cups.more_waiting(ctx, seat)),
        game.reminder(ctx),
        lessons,
        sentences(
            tr.say("You have {lives}.", lives=game.lives_label(tr, table.options.rules, lives)),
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


def prompt_keyboard(ctx: ViewContext, seat: int, with_claims: bool = True) -> Keyboard:
    moves = game_of(ctx.table).keyboard(ctx, with_claims=with_claims)
    return [*moves, *card.table_buttons(ctx, seat)]


def waiting_line(ctx: ViewContext, seat: int | None = None) -> Text:
    own = ctx.table.turn_of(seat)
    if own and own.auto_at is not None:
        return cups.in_cup(ctx, own.cup, ctx.tr.say("Your plan takes this turn."))
    table, present = ctx.table, ctx.table.present_humans()
    names: list[Text] = [[ctx.name(turn.seat)] for turn in table.turns if turn.seat in present]
    if table.status != "playing" or not names:
        return []
    return ctx.tr.say("Table {code} waits for {name}.", code=table.code, name=ctx.tr.listed(names))


def status(ctx: ViewContext, seat: int | None) -> Text:
    """The table for someone who is not on turn."""
    tr = ctx.tr
    dice = None if seat is None else _all_dice(ctx, seat)
    if tr.can.metered:
        join = lines if ctx.table.has_several_cups else sentences
        return join(sentences([f"{ctx.table.code}:"], card.summary(ctx)), lives_line(ctx), dice)
    return paragraphs(card.card_text(ctx), dice)


def plan_status(ctx: ViewContext, seat: int) -> Text:
    tr, plan = ctx.tr, ctx.table.seats[seat].plan
    if plan is None:
        return tr.say("You have no plan.")
    if plan.threshold is None:
        return tr.say("Your secret plan: the stand-in takes your next turn.")
    label = bold(game_of(ctx.table).plan_label(ctx, plan.threshold))
    if ctx.table.has_several_cups:
        promise = tr.say(
            "Your secret plan: I will call Liar! on the first cup to reach {claim}.", claim=label
        )
    else:
        promise = tr.say("Your secret plan: I will call Liar! if this round reaches {claim}.", claim=label)
    return sentences(promise, tr.say("I wait a little, so nobody can tell."))
