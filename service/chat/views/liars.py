"""The words and buttons of Liar's Dice."""

from functools import lru_cache

from engine.dice import FACES, Dice
from engine.events import BidPlaced, CupsLifted
from engine.liars import LiarsRules, LiarsView
from engine.moves import Bid
from service.chat.buttons import Button, Keyboard, in_rows
from service.chat.text import Text, bold, joined, lines, plain, sentences
from service.chat.views.scene import Scene, glyphs
from service.chat.voice import Voice, later
from service.table.events import News

TITLE = later("Liar's Dice")
HOUSE_RULES = {
    "wild": later("ones count as any face"),
    "classic": later("ones count as any face, and the loser gives up a die"),
}
EXAMPLE_PLAN = "4 5"


def _view(scene: Scene) -> LiarsView:
    assert isinstance(scene.public, LiarsView)
    return scene.public


@lru_cache(maxsize=4096)
def bid_label(voice: Voice, bid: Bid) -> str:
    n = bid.quantity
    match bid.face:
        case 1:
            text = voice.count("{n} one", "{n} ones", n)
        case 2:
            text = voice.count("{n} two", "{n} twos", n)
        case 3:
            text = voice.count("{n} three", "{n} threes", n)
        case 4:
            text = voice.count("{n} four", "{n} fours", n)
        case 5:
            text = voice.count("{n} five", "{n} fives", n)
        case _:
            text = voice.count("{n} six", "{n} sixes", n)
    return plain(text)


def dice_label(voice: Voice, dice: Dice) -> str:
    return " ".join(map(str, dice))


def situation(scene: Scene, with_claim: bool) -> Text:
    voice, view = scene.voice, _view(scene)
    dice = voice.say("{n} dice in play.", n=view.dice_in_play)
    return sentences((view.claims and _bid_line(scene, view.claims[-1])) or None, dice)


def _bid_line(scene: Scene, placed: BidPlaced) -> Text:
    bid = bold(bid_label(scene.voice, placed.bid))
    return scene.voice.say("{name} bids {bid}.", name=scene.name(placed.seat), bid=bid)


def choices(scene: Scene) -> Text:
    voice, view = scene.voice, _view(scene)
    if not view.claims:
        if voice.by_text:
            return voice.say("You open: reply 1 5 to bid one five.")
        if voice.medium == "screen":
            return voice.say("Open with any bid.")
        return voice.say("Open with any bid: tap how many, then the face.")
    if not (raises := view.raises()):
        return []
    if voice.by_text:
        lowest = f"{raises[0].quantity} {raises[0].face}"
        return voice.say("Reply {bid} or higher, or /liar.", bid=lowest)
    if voice.medium == "screen":
        return voice.say("Raise, or call Liar!")
    return voice.say("Raise (tap how many, then the face), or call Liar!")


def keyboard(scene: Scene, whole_turn: bool) -> Keyboard:
    voice, view = scene.voice, _view(scene)
    rows = [[scene.button(voice.words("Liar!"), "liar", "danger")]] if view.claims else []
    if raises := view.raises():
        quantities = range(raises[0].quantity, view.dice_in_play + 1)
        rows += in_rows([scene.button(f"{quantity}×", f"qty {quantity}") for quantity in quantities])
        rows.append([scene.button(f"{glyphs((face,))} {face}", f"face {face}", "primary") for face in FACES])
    return rows


def plan_buttons(scene: Scene) -> list[Button]:
    voice, view = scene.voice, _view(scene)
    likely = max(1, round(view.dice_in_play * view.rules.chance_per_die(2)))
    labels = {n: f"{n}×" for n in range(likely, min(view.dice_in_play, likely + 5) + 1)}
    return [
        scene.button(voice.words("Call {claim}+", claim=label), f"plan call {quantity} 1")
        for quantity, label in labels.items()
    ]


def story_line(scene: Scene, event: News) -> Text | None:
    match event:
        case BidPlaced():
            return _bid_line(scene, event)
        case CupsLifted():
            return _reveal(scene, event)
    return None


def _reveal(scene: Scene, event: CupsLifted) -> Text:
    voice, bid, rules = scene.voice, event.claim.bid, _view(scene).rules
    caller, bidder, loser = (scene.name(seat) for seat in (event.caller, event.claim.seat, event.loser))
    label = bold(bid_label(voice, bid))
    if rules.classic:
        cost = voice.say("🎲 {name} gives up a die.", name=loser)
    elif voice.by_text:
        cost = voice.count("{name} loses a life.", "{name} loses {n} lives.", 1, name=loser)
    else:
        cost = voice.say("🧪 {name} drinks a poison.", name=loser)
    if voice.by_text:
        call = voice.say(
            "{caller} called {name} on {bid}: the count was {n}.",
            caller=caller,
            name=bidder,
            bid=label,
            n=event.count,
        )
        return sentences(call, cost)
    cups = (
        [f"{scene.names[seat]}: ", *_marked(rules, cup, bid.face)]
        for seat, cup in enumerate(event.cups)
        if cup
    )
    counted = bold(bid_label(voice, Bid(event.count, bid.face)))
    found = voice.say("That makes {bid}.", bid=counted)
    return lines(
        voice.say("🔔 {caller} calls Liar! {name} bid {bid}.", caller=caller, name=bidder, bid=label),
        *cups,
        sentences(found, _verdict(voice, event.count - bid.quantity)),
        cost,
    )


def _marked(rules: LiarsRules, cup: Dice, face: int) -> Text:
    return joined(" ", ([bold(str(die)) if rules.count((die,), face) else str(die)] for die in cup))


def _verdict(voice: Voice, surplus: int) -> Text:
    if surplus > 0:
        return voice.say("The bid holds, with dice to spare!")
    if surplus == 0:
        return voice.say("Exactly enough!")
    return voice.say("One short!") if surplus == -1 else voice.say("Nowhere near!")


def teach(voice: Voice, rules: LiarsRules) -> list[Text]:
    return [
        voice.say(
            "Liar's Dice: everyone has a cup of secret dice. A bid such as 3 5 says that at least 3 dice "
            "on the whole table show a five."
        ),
        voice.say(
            "On your turn, raise: the same quantity with a higher face, or a higher quantity with any face. "
            "Or call /liar, and all cups are lifted."
        ),
        voice.say(
            "Whoever was wrong gives up a die, and opens the next round. The last player with dice wins."
        )
        if rules.classic
        else voice.say(
            "Whoever was wrong loses a life, and opens the next round. The last player left wins."
        ),
    ]


def quantity_held(voice: Voice, quantity: int) -> Text:
    return voice.say("{n} of what? Now tap the face.", n=quantity)
