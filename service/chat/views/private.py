"""What only one seat may read: the one door through which hidden dice enter a message during a game.

Whatever shows a seat's dice, or is worked out from them, is made here, and must go to its player alone:
in a `Secret`, a `Board` or a pop-up. test_hidden_dice.py fails if another module looks at them.
"""

from collections.abc import Sequence

from engine.dice import Dice
from engine.games import View
from service.chat.buttons import Keyboard
from service.chat.messages import POP_UP_LENGTH, PickRow
from service.chat.sms import fits_one_segment
from service.chat.text import Text, bold, joined, lines, paragraphs, plain, sentences
from service.chat.translator import Translator
from service.chat.view_context import ViewContext
from service.chat.views import card, cups, teaching
from service.chat.views.story import lives_of
from service.games import game_of
from service.games.game import large_dice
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
    chances = cups.in_cup(ctx, ctx.cup, lines(*game_of(ctx.table).odds(ctx, _own_view(ctx, seat))))
    # A card has no room for the earlier claims of several cups.
    fuller = lines(chances, card.earlier_claims(ctx) if ctx.table.has_several_cups else None)
    return fuller if len(plain(fuller)) <= POP_UP_LENGTH else chances


def advice(ctx: ViewContext, seat: int) -> Text:
    """What the seat should try with its dice. Empty unless this is a practice game."""
    if ctx.read_state.practice is None:
        return []
    return ["🎓 ", *game_of(ctx.table).advice(ctx, _own_view(ctx, seat))]


def advises_call(ctx: ViewContext, seat: int) -> bool:
    """Whether `advice` tells the seat to call."""
    return ctx.read_state.practice is not None and game_of(ctx.table).advises_call(_own_view(ctx, seat))


def _dice(ctx: ViewContext, seat: int, is_large: bool = False) -> Text:
    tr, dice = ctx.tr, own_dice(ctx, seat)
    if not dice:
        return []
    game = game_of(ctx.table)
    shown = large_dice(game.in_order(dice)) if is_large else game.bold_dice(tr, dice)
    return tr.say("Your dice: {dice}", dice=shown)


def _all_dice(ctx: ViewContext, seat: int) -> Text:
    shown = [ctx.table.seats[seat].cup] if ctx.is_brief else sorted(ctx.table.waiting)
    return lines(*(cups.in_cup(ctx, cup, _dice(ctx.for_cup(cup), seat)) for cup in shown))


def dice_report(ctx: ViewContext, seat: int) -> Text:
    """The seat's dice in the cup that was last shown to it. They come last, as digits."""
    ctx = ctx.for_cup(ctx.table.seats[seat].cup)
    dice = _dice(ctx, seat) or ctx.tr.say("You hold no dice just now.")
    round_ = ctx.tr.say("Round {n}", n=ctx.public.round)
    return sentences(_code(ctx), cups.in_cup(ctx, ctx.cup, sentences(_stopped(round_), dice)))


def _code(ctx: ViewContext) -> Text:
    return [f"{ctx.table.code}:"] if ctx.names_table else []


def next_step(ctx: ViewContext, seat: int, with_situation: bool, with_choices: bool) -> Text:
    """For a pop-up: what the seat must do now."""
    game = game_of(ctx.table)
    situation = game.situation(ctx, not ctx.hides_claims) if with_situation else None
    facts = sentences(situation, game.choices(ctx) if with_choices else None)
    return cups.in_cup(ctx, ctx.cup, lines(facts, _dice(ctx, seat)))


def tap_my_dice(tr: Translator) -> Text:
    """For a group, in place of dice that have no private way to go."""
    return tr.say("Tap My dice on the card, and only you will see them.")


def prompt(
    ctx: ViewContext, seat: int, with_claim: bool, nudge: Nudge | None = None, lessons: Text | None = None
) -> Text:
    """What the seat on turn needs in order to move. The news comes first, and the small print last."""
    if ctx.tr.can.metered:
        return _prompt_by_sms(ctx, seat, with_claim, nudge)
    tr, table, game = ctx.tr, ctx.table, game_of(ctx.table)
    dice, has_rolled = _dice(ctx, seat, is_large=tr.can.edits), game.has_rolled(ctx, seat)
    demand = sentences(_situation(ctx, has_rolled, with_claim), game.choices(ctx))
    news = cups.signed(ctx, ctx.cup, lines(dice, demand) if has_rolled else lines(demand, dice))
    is_first = not (table.seats[seat].own_turns or has_rolled or nudge or tr.can.draws_board)
    lives: Text = [lives_of(ctx, seat)]
    small_print = [cups.in_hand(ctx, seat), *game.conditions(ctx), lives, ctx.deadline()]
    return lines(
        lines(sentences(card.urging(ctx, nudge), news), _warning(ctx, nudge)) if nudge else news,
        *card.notes(ctx),
        cups.explanation(ctx) if is_first else None,
        game.reminder(ctx) if teaching.is_learning(ctx, seat) else None,
        lessons,
        joined(" · ", small_print),
        card.heading(ctx, seat) if ctx.names_table else None,
    )


def _prompt_by_sms(ctx: ViewContext, seat: int, with_claim: bool, nudge: Nudge | None) -> Text:
    """The fullest wording that fits one segment."""
    tr, table, game = ctx.tr, ctx.table, game_of(ctx.table)
    has_rolled = game.has_rolled(ctx, seat) and nudge is None
    conditions = _stopped(joined(", ", game.conditions(ctx)))
    demand = sentences(_situation(ctx, game.has_rolled(ctx, seat), with_claim), conditions, game.choices(ctx))
    start = sentences(_code(ctx), card.urging(ctx, nudge), cups.in_cup(ctx, ctx.cup, demand))
    left = [game.short_lives(tr, table.options.rules, table.lives[seat]), _stopped(ctx.deadline())]
    if has_rolled:
        left = []
    elif nudge is None and ctx.turn and ctx.turn.follows:
        left = left[:1] if ctx.turn.follows_call else []
    more, dice = None if has_rolled else _stopped(cups.more_waiting(ctx, seat)), _dice(ctx, seat)
    extras: list[Sequence[Text | None]]
    extras = [[*left, _warning(ctx, nudge), more], [*left, more], [*left[1:], more], left[1:], []]
    ranks = game.reminder(ctx) if ctx.untaught or (game.has_rolled(ctx, seat) and not ctx.is_terse) else None
    texts = (sentences(start, aid, *extra, dice) for aid in (ranks, None) for extra in extras)
    text = next(filter(fits_one_segment, texts), sentences(start, dice))
    if ctx.is_terse or fits_one_segment(text):
        return text
    return _prompt_by_sms(ctx.tersely(), seat, with_claim, nudge)


def _situation(ctx: ViewContext, has_rolled: bool, with_claim: bool) -> Text:
    """The claim that the seat faces. Once it has rolled, its choices name the least that it may say."""
    return [] if has_rolled and not ctx.hides_claims else game_of(ctx.table).situation(ctx, with_claim)


def _stopped(words: Text) -> Text:
    """The words as a sentence, with a full stop."""
    return [*words, "."] if words else []


def _warning(ctx: ViewContext, nudge: Nudge | None) -> Text:
    if nudge is None or not nudge.last_call:
        return []
    if ctx.table.options.timeout == "penalty":
        return ctx.tr.say("Being late costs a life.")
    return ctx.tr.say("Then a stand-in plays.")


def prompt_keyboard(ctx: ViewContext, seat: int, with_claims: bool = True) -> Keyboard:
    moves = game_of(ctx.table).keyboard(ctx, with_claims=with_claims, dice=own_dice(ctx, seat))
    return [*moves, *card.table_buttons(ctx, seat)]


def waiting_line(ctx: ViewContext, seat: int | None = None) -> Text:
    own = ctx.table.turn_of(seat)
    if own and own.auto_at is not None:
        return cups.in_cup(ctx, own.cup, ctx.tr.say("Your plan takes this turn."))
    table, present = ctx.table, ctx.table.present_humans()
    names: list[Text] = [[ctx.name(turn.seat)] for turn in table.turns if turn.seat in present]
    if table.status != "playing" or not names:
        return []
    return sentences(_code(ctx), ctx.tr.say("Waiting for {names}.", names=ctx.tr.listed(names)))


def status(ctx: ViewContext, seat: int | None) -> Text:
    """The table for someone who is not on turn."""
    table, dice = ctx.table, None if seat is None else _all_dice(ctx, seat)
    if not ctx.tr.can.metered:
        return paragraphs(card.card_text(ctx), dice)
    seats = (n for n, each in enumerate(table.seats) if not each.left)
    listed = joined(", ", ([ctx.name(n), f" {table.lives[n]}"] for n in seats))
    lives = game_of(table).short_lives(ctx.tr, table.options.rules, listed)
    join = lines if table.has_several_cups else sentences
    return join(sentences(_code(ctx), card.summary(ctx)), lives, dice)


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
