"""The words and buttons of Liar's Dice."""

from functools import lru_cache

from engine.dice import FACES, Dice
from engine.events import BidPlaced, CupsLifted
from engine.liars import LiarsRules, LiarsView
from engine.moves import Bid
from service.chat.buttons import Button, Keyboard, in_rows
from service.chat.text import Text, bold, joined, lines, plain, sentences
from service.chat.translator import Translator, later
from service.chat.view_context import ViewContext, glyphs
from service.table.events import News

TITLE = later("Liar's Dice")
HOUSE_RULES = {
    "wild": later("ones count as any face"),
    "classic": later("ones count as any face, and the loser gives up a die"),
}
EXAMPLE_PLAN = "4 5"


def _view(ctx: ViewContext) -> LiarsView:
    assert isinstance(ctx.public, LiarsView)
    return ctx.public


@lru_cache(maxsize=4096)
def bid_label(tr: Translator, bid: Bid) -> str:
    n = bid.quantity
    match bid.face:
        case 1:
            text = tr.count("{n} one", "{n} ones", n)
        case 2:
            text = tr.count("{n} two", "{n} twos", n)
        case 3:
            text = tr.count("{n} three", "{n} threes", n)
        case 4:
            text = tr.count("{n} four", "{n} fours", n)
        case 5:
            text = tr.count("{n} five", "{n} fives", n)
        case _:
            text = tr.count("{n} six", "{n} sixes", n)
    return plain(text)


def dice_label(tr: Translator, dice: Dice) -> str:
    return " ".join(map(str, dice))


def situation(ctx: ViewContext, with_claim: bool) -> Text:
    tr, view = ctx.tr, _view(ctx)
    dice = tr.say("{n} dice in play.", n=view.dice_in_play)
    return sentences((view.claims and _bid_line(ctx, view.claims[-1])) or None, dice)


def _bid_line(ctx: ViewContext, placed: BidPlaced) -> Text:
    bid = bold(bid_label(ctx.tr, placed.bid))
    return ctx.tr.say("{name} bids {bid}.", name=ctx.name(placed.seat), bid=bid)


def choices(ctx: ViewContext) -> Text:
    tr, view = ctx.tr, _view(ctx)
    if not view.claims:
        if tr.can.metered:
            return tr.say("You open: reply 1 5 to bid one five.")
        if tr.can.draws_board:
            return tr.say("Open with any bid.")
        return tr.say("Open with any bid: tap how many, then the face.")
    if not (raises := view.raises()):
        return []
    if tr.can.metered:
        lowest = f"{raises[0].quantity} {raises[0].face}"
        return tr.say("Reply {bid} or higher, or /liar.", bid=lowest)
    if tr.can.draws_board:
        return tr.say("Raise, or call Liar!")
    return tr.say("Raise (tap how many, then the face), or call Liar!")


def keyboard(ctx: ViewContext, whole_turn: bool) -> Keyboard:
    tr, view = ctx.tr, _view(ctx)
    rows = [[ctx.button(tr.words("Liar!"), "liar", "danger")]] if view.claims else []
    if raises := view.raises():
        quantities = range(raises[0].quantity, view.dice_in_play + 1)
        rows += in_rows([ctx.button(f"{quantity}×", f"qty {quantity}") for quantity in quantities])
        rows.append([ctx.button(f"{glyphs((face,))} {face}", f"face {face}", "primary") for face in FACES])
    return rows


def plan_buttons(ctx: ViewContext) -> list[Button]:
    tr, view = ctx.tr, _view(ctx)
    likely = max(1, round(view.dice_in_play * view.rules.chance_per_die(2)))
    labels = {n: f"{n}×" for n in range(likely, min(view.dice_in_play, likely + 5) + 1)}
    return [
        ctx.button(tr.words("Call {claim}+", claim=label), f"plan call {quantity} 1")
        for quantity, label in labels.items()
    ]


def story_line(ctx: ViewContext, event: News) -> Text | None:
    match event:
        case BidPlaced():
            return _bid_line(ctx, event)
        case CupsLifted():
            return _reveal(ctx, event)
    return None


def _reveal(ctx: ViewContext, event: CupsLifted) -> Text:
    tr, bid, rules = ctx.tr, event.claim.bid, _view(ctx).rules
    caller, bidder, loser = (ctx.name(seat) for seat in (event.caller, event.claim.seat, event.loser))
    label = bold(bid_label(tr, bid))
    if rules.classic:
        cost = tr.say("🎲 {name} gives up a die.", name=loser)
    elif tr.can.metered:
        cost = tr.count("{name} loses a life.", "{name} loses {n} lives.", 1, name=loser)
    else:
        cost = tr.say("🧪 {name} drinks a poison.", name=loser)
    if tr.can.metered:
        call = tr.say(
            "{caller} called {name} on {bid}: the count was {n}.",
            caller=caller,
            name=bidder,
            bid=label,
            n=event.count,
        )
        return sentences(call, cost)
    cups = (
        [f"{ctx.names[seat]}: ", *_marked(rules, cup, bid.face)] for seat, cup in enumerate(event.cups) if cup
    )
    counted = bold(bid_label(tr, Bid(event.count, bid.face)))
    found = tr.say("That makes {bid}.", bid=counted)
    return lines(
        tr.say("🔔 {caller} calls Liar! {name} bid {bid}.", caller=caller, name=bidder, bid=label),
        *cups,
        sentences(found, _verdict(tr, event.count - bid.quantity)),
        cost,
    )


def _marked(rules: LiarsRules, cup: Dice, face: int) -> Text:
    return joined(" ", ([bold(str(die)) if rules.count((die,), face) else str(die)] for die in cup))


def _verdict(tr: Translator, surplus: int) -> Text:
    if surplus > 0:
        return tr.say("The bid holds, with dice to spare!")
    if surplus == 0:
        return tr.say("Exactly enough!")
    return tr.say("One short!") if surplus == -1 else tr.say("Nowhere near!")


def teach(tr: Translator, rules: LiarsRules) -> list[Text]:
    return [
        tr.say(
            "Liar's Dice: everyone has a cup of secret dice. A bid such as 3 5 says that at least 3 dice "
            "on the whole table show a five."
        ),
        tr.say(
            "On your turn, raise: the same quantity with a higher face, or a higher quantity with any face. "
            "Or call /liar, and all cups are lifted."
        ),
        tr.say("Whoever was wrong gives up a die, and opens the next round. The last player with dice wins.")
        if rules.classic
        else tr.say("Whoever was wrong loses a life, and opens the next round. The last player left wins."),
    ]


def quantity_held(tr: Translator, quantity: int) -> Text:
    return tr.say("{n} of what? Now tap the face.", n=quantity)
