"""Liar's Dice, as it is offered and told. Its buttons are in `liars_keys`, and its rules in `liars_help`."""

from collections.abc import Mapping
from typing import ClassVar

from engine.dice import Dice
from engine.events import BidPlaced, CalzaCalled, CupsLifted
from engine.liars import LiarsRules, LiarsView
from engine.moves import Bid, Claim, Illegal
from service.chat.buttons import Button, Keyboard
from service.chat.commands import Numbers, Unclear
from service.chat.messages import BoardClaim, BoardCup, BoardReveal, PickRow
from service.chat.text import Text, bold, lines, sentences
from service.chat.translator import Translator, later
from service.chat.view_context import ViewContext
from service.games import liars_help, liars_keys
from service.games.game import (
    Game,
    HouseRule,
    call_name,
    doubt_line,
    percent,
    rounds_to_last_player,
)
from service.games.liars_help import example_bid, raise_rule
from service.games.liars_keys import lowest_of
from service.games.liars_words import cup_line, lifted_cups, spelled, typed
from service.table.events import Forced, News
from service.table.options import Options, OptionValues
from service.table.script import Script


class LiarsDice(Game[LiarsRules, LiarsView, BidPlaced]):
    name = LiarsRules.name
    defaults = Options(LiarsRules())
    practice = LiarsRules(dice=3)
    script = Script(((2, 5, 5), (1, 3, 4), (2, 4, 6), (3, 3, 6)), ("call", Bid(1, 6), Bid(4, 3)))
    title = later("Liar's Dice")
    pitch = later("Bid on everyone's hidden dice, or call the bluff.")
    lessons_on_stakes = frozenset({"call"})
    sample: ClassVar[Dice] = (4, 4, 4)
    play_label = later("Play Liar's Dice")
    menu_line = later("Open a table of Liar's Dice")
    moves_help = "Type a bid such as 3 5 (three fives), or liar."
    example_move = ("bid", "3 5")
    example_plan = "4 5"
    why_one_cup = later("your dice are your lives, so you have only one set")
    house_rules: ClassVar[Mapping[str, HouseRule]] = {
        "wild": HouseRule(later("Wild ones"), later("ones count as any face")),
        "classic": HouseRule(
            later("Lose a die"), later("ones count as any face, and the loser gives up a die")
        ),
    }
    overruling: ClassVar[Mapping[str, OptionValues]] = {"classic": {"lives": None, "wild": True}}
    tells: ClassVar[Mapping[str, str]] = {
        "opening": later("{name} had no matching die in {k} of {n} opening bids."),
        "same_face": later("{name} had no matching die in {k} of {n} bids on the same face."),
        "new_face": later("{name} had no matching die in {k} of {n} bids on a new face."),
    }

    def describe(self, tr: Translator, rules: LiarsRules) -> list[Text]:
        dice = tr.count("{n} die each", "{n} dice each", rules.dice)
        return [dice] if rules.classic else [dice, *super().describe(tr, rules)]

    def lives_are_dice(self, rules: LiarsRules) -> bool:
        return rules.classic

    def lives_label(self, tr: Translator, rules: LiarsRules, lives: int) -> Text:
        return (
            tr.count("{n} die", "{n} dice", lives) if rules.classic else super().lives_label(tr, rules, lives)
        )

    def short_lives(self, tr: Translator, rules: LiarsRules, lives: int | Text) -> Text:
        return tr.say("Dice left: {n}.", n=lives) if rules.classic else super().short_lives(tr, rules, lives)

    def counts(self, rules: LiarsRules) -> dict[str, str]:
        return ({} if rules.classic else super().counts(rules)) | {"dice": "🎲"}

    def teach(self, tr: Translator, rules: LiarsRules) -> list[Text]:
        return liars_help.teach(tr, rules)

    def terms(self, tr: Translator, rules: LiarsRules) -> dict[str, Text]:
        return liars_help.terms(tr, rules)

    def rules_in_brief(self, tr: Translator, rules: LiarsRules) -> Text:
        return sentences(
            tr.say("A bid counts everyone's dice: {bid} means at least 3.", bid=example_bid(tr)),
            self.wild_rule(tr) if rules.ones_are_wild else None,
            tr.say("Bid more dice or a higher face, or call Liar!"),
            tr.say("Whoever was wrong loses a die.")
            if rules.classic
            else tr.say("Whoever was wrong loses a life."),
        )

    def wild_rule(self, tr: Translator) -> Text:
        return tr.say("Ones count as any face.")

    def ranking(self, tr: Translator, rules: LiarsRules) -> Text:
        return raise_rule(tr)

    def expected_turns(self, rules: LiarsRules, seats: int) -> float:
        return rounds_to_last_player(rules.starting_lives, seats) * (2.5 + seats * rules.dice / 10)

    def reminder(self, ctx: ViewContext) -> Text:
        # A text's choices name the lowest raise already.
        tr = ctx.tr
        if tr.can.metered or not self.public(ctx).claims:
            return []
        return sentences(self.way_up(ctx), tr.say("Tap how many, then the face.") if tr.can.edits else None)

    def conditions(self, ctx: ViewContext) -> list[Text]:
        view = self.public(ctx)
        if ctx.tr.can.edits:  # A chat has it in the small print, far from the reader's own dice.
            dice = ctx.tr.count("{n} die", "{n} dice", view.dice_in_play)
        else:
            dice = ctx.tr.say("{n} dice total", n=view.dice_in_play)
        return [dice, self.wild_note(ctx.tr)] if view.rules.ones_are_wild else [dice]

    def wild_note(self, tr: Translator) -> Text:
        return tr.say("ones wild")

    def lowest_raises(self, view: LiarsView) -> list[Bid]:
        """Those that are worth naming."""
        return view.raises()[:1]

    def way_up(self, ctx: ViewContext) -> Text:
        tr = ctx.tr
        if lowest := [self.bid_label(tr, bid) for bid in self.lowest_raises(self.public(ctx))]:
            return tr.say("The lowest raise is {bid}.", bid=tr.either(lowest))
        return tr.say("No bid is higher.")

    def lessons(self, ctx: ViewContext) -> dict[str, Text]:
        view = self.public(ctx)
        meaning = self.terms(ctx.tr, view.rules)
        # No bid can be judged without the wild dice, so they are part of the first lesson.
        wild = self.wild_rule(ctx.tr) if view.rules.ones_are_wild else None
        found = {"bid": sentences(meaning["bid"], wild)}
        if view.claims:
            found["call"] = meaning["liar"]
            found["raise"] = meaning["raise"]
        return found

    def advises_call(self, view: LiarsView) -> bool:
        standing, best = view.standing, _safest_raise(view)
        return best is None or bool(standing and view.chance_true(best) < 1 - view.chance_true(standing))

    def advice(self, ctx: ViewContext, view: LiarsView) -> Text:
        tr, standing, best = ctx.tr, view.standing, _safest_raise(view)
        if best is None:
            return tr.say("No bid is higher, so try {liar}", liar=call_name(tr))
        if standing and self.advises_call(view):
            return tr.say(
                "That bid is true only {chance} of the time, so try {liar}",
                liar=call_name(tr),
                chance=percent(tr, view.chance_true(standing)),
            )
        bid = bold(self.bid_label(tr, best) if tr.can.buttons else typed(best))
        held = view.rules.count(view.dice, best.face)
        if held < best.quantity:
            return tr.say("Try a bluff: bid {bid}, though you hold {n}.", bid=bid, n=held)
        return tr.say("Try bidding {bid}: you hold {n} yourself.", bid=bid, n=held)

    def odds(self, ctx: ViewContext, view: LiarsView) -> list[Text]:
        tr, found = ctx.tr, [ctx.tr.say("Going by your dice alone:")]
        for bid, template in (
            (view.standing, later("The bid of {bid} is true: {chance}.")),
            (_safest_raise(view), later("The safest next bid, {bid}: {chance}.")),
        ):
            if bid:
                chance = percent(tr, view.chance_true(bid))
                found.append(tr.say(template, bid=self.bid_label(tr, bid), chance=chance))
        return found

    def read_numbers(self, numbers: Numbers) -> Bid | Unclear:
        return numbers.bid

    def dice_label(self, tr: Translator, dice: Dice) -> str:
        return " ".join(map(str, dice))

    def bid_label(self, tr: Translator, bid: Bid) -> str:
        return spelled(tr, bid)

    def claim_label(self, tr: Translator, claim: BidPlaced) -> str:
        return self.bid_label(tr, claim.bid)

    def move_label(self, tr: Translator, move: Claim | Bid) -> str:
        assert isinstance(move, Bid)
        return self.bid_label(tr, move)

    def plan_label(self, ctx: ViewContext, threshold: Claim | Bid) -> str:
        if isinstance(threshold, Bid) and threshold == lowest_of(self.public(ctx).rules, threshold.quantity):
            return ctx.tr.words("{n} of any face", n=threshold.quantity)
        return super().plan_label(ctx, threshold)

    def claim_code(self, claim: BidPlaced) -> str:
        return f"{claim.bid.quantity}x{claim.bid.face}"

    def situation(self, ctx: ViewContext, with_claim: bool) -> Text:
        claims = self.public(ctx).claims
        return self._bid_line(ctx, claims[-1]) if claims else []

    def choices_on_screen(self, ctx: ViewContext) -> Text:
        tr, view = ctx.tr, self.public(ctx)
        if not view.claims and tr.can.draws_board:
            return tr.say("Open with any bid.")
        if not view.claims:
            return tr.say("You open: tap how many, then the face.")
        if not view.raises():
            return []
        if tr.can.draws_board:
            return tr.say("Raise, or call Liar!")
        return [] if ctx.turn and ctx.turn.follows else tr.say("Believe it?")  # It is asked once a visit.

    def choices_by_sms(self, ctx: ViewContext) -> Text:
        if not self.public(ctx).claims:
            return ctx.tr.say("You open. Reply 1 5 to bid one five.")
        raises = self.public(ctx).raises()
        return ctx.tr.say("Reply {bid} or higher, or /liar.", bid=typed(raises[0])) if raises else []

    def story_line(self, ctx: ViewContext, event: News) -> Text | None:
        match event:
            case BidPlaced():
                return self._bid_line(ctx, event)
            case Forced(seat):
                return ctx.tr.say("No bid is higher, so {name} can only call.", name=ctx.name(seat))
            case CupsLifted() | CalzaCalled():
                return self._reveal_lines(ctx, event)
        return None

    def _reveal_lines(self, ctx: ViewContext, event: CupsLifted | CalzaCalled) -> Text:
        """The call and the count, then the dice as fully as there is room for, and who pays."""
        call, cost = self.call_and_cost(ctx, event)
        cups, found = self._counted(ctx, event)
        if ctx.is_brief:
            return sentences(call, found, cost)
        if ctx.tr.can.draws_board:
            return lines(call, *(cup_line(ctx, cup) for cup in cups), found, cost)
        return lines(sentences(call, found), lifted_cups(ctx, cups), cost)

    def truth(self, ctx: ViewContext, claim: BidPlaced, dice: tuple[Dice, ...]) -> tuple[Text, bool]:
        count = self.public(ctx).rules.count_for(claim, dice)
        own = self.dice_label(ctx.tr, dice[claim.seat])
        held = ctx.tr.say("held {dice}, and the table had {n}", dice=own, n=count)
        return held, count >= claim.bid.quantity

    def read_claim(
        self, rules: LiarsRules, claim: BidPlaced, standing: BidPlaced | None, dice: tuple[Dice, ...]
    ) -> tuple[list[str], bool]:
        """Nobody knows the other cups, so only a bid that no die of its maker's counts for is a bluff."""
        kind = "opening"
        if standing:
            kind = "same_face" if claim.bid.face == standing.bid.face else "new_face"
        return [kind], rules.count_for(claim, (dice[claim.seat],)) == 0

    def overstated_by(self, ctx: ViewContext, claim: BidPlaced, dice: tuple[Dice, ...]) -> int:
        return claim.bid.quantity - self.public(ctx).rules.count_for(claim, dice)

    def refusal(self, ctx: ViewContext, why: Illegal) -> Text | None:
        tr, view = ctx.tr, self.public(ctx)
        if why is Illegal.NO_SUCH_QUANTITY:
            return tr.say("There are only {n} dice in play. Bid from 1 to {n}.", n=view.dice_in_play)
        if why is Illegal.TOO_LOW:
            return sentences(tr.say("Too low."), self.way_up(ctx))
        return None

    def keyboard(
        self, ctx: ViewContext, on_card: bool = False, with_claims: bool = True, dice: Dice = ()
    ) -> Keyboard:
        view = self.public(ctx)
        rows = [self.calls(ctx)] if view.claims else []
        if with_claims:
            rows += map(ctx.buttons, liars_keys.bid_keys(view.rules, view.standing, view.dice_in_play))
        return rows

    def calls(self, ctx: ViewContext) -> list[Button]:
        """The answers to a bid, other than a raise."""
        return [ctx.button(ctx.tr.words("Liar!"), "liar", "danger")]

    def plan_buttons(self, ctx: ViewContext) -> list[Button]:
        return liars_keys.plan_buttons(ctx)

    def picks(self, ctx: ViewContext, view: LiarsView) -> list[PickRow]:
        return liars_keys.picks(ctx, view, self.bid_label)

    def behind(self, ctx: ViewContext, claim: BidPlaced, dice: tuple[Dice, ...]) -> tuple[Dice, int]:
        return dice[claim.seat], self.public(ctx).rules.count_for(claim, dice)

    def drawn_claim(self, tr: Translator, claim: BidPlaced) -> BoardClaim:
        return BoardClaim(claim.seat, self.claim_label(tr, claim), (claim.bid.face,), claim.bid.quantity)

    def reveal(self, ctx: ViewContext, event: News) -> BoardReveal | None:
        if not isinstance(event, CupsLifted | CalzaCalled):
            return None
        call, cost = self.call_and_cost(ctx, event)
        cups, found = self._counted(ctx, event)
        return BoardReveal(call, cups, lines(found, cost))

    def _counted(self, ctx: ViewContext, event: CupsLifted | CalzaCalled) -> tuple[list[BoardCup], Text]:
        """The lifted cups, and what they come to, in words that say whether the bid was true."""
        claim, dice = event.claim, event.cups
        rules, face = self.public(ctx).rules.for_claim(claim), claim.bid.face
        cups = [
            BoardCup(seat, cup, tuple(bool(rules.count((die,), face)) for die in cup))
            for seat, cup in enumerate(dice)
            if cup
        ]
        total = rules.count_for(claim, dice)
        tr, shown = ctx.tr, sum(cup.count(face) for cup in dice)
        found: Text = [bold(self.bid_label(tr, Bid(total, face)))]
        if total != shown:
            found = tr.say("{dice} ({n} wild)", dice=found, n=total - shown)
        if isinstance(event, CalzaCalled) or not total:
            return cups, tr.say("Found {dice}.", dice=found)
        verdict = later("Only {dice}.") if total < claim.bid.quantity else later("True: {dice}.")
        return cups, tr.say(verdict, dice=found)

    def _bid_line(self, ctx: ViewContext, placed: BidPlaced) -> Text:
        bid = bold(self.claim_label(ctx.tr, placed))
        return ctx.tr.say("{name} bids {bid}.", name=ctx.mover(placed.seat, placed), bid=bid)

    def call_and_cost(self, ctx: ViewContext, event: CupsLifted | CalzaCalled) -> tuple[Text, Text]:
        """Who called on which bid, and who pays. The count says why."""
        assert isinstance(event, CupsLifted), "a game with calza words it itself"
        tr, loser = ctx.tr, ctx.name(event.loser)
        loss = tr.count("{name} loses a life.", "{name} loses {n} lives.", 1, name=loser)
        if self.public(ctx).rules.classic:
            loss = tr.say("{name} loses a die.", name=loser)
        cost = sentences(["💔"], loss, self.lives_left(ctx, event, event.loser))
        return doubt_line(ctx, event, self.claim_label(tr, event.claim)), cost


def _safest_raise(view: LiarsView) -> Bid | None:
    """Of those that are as safe, the highest, as it leaves the next player the least room."""
    return max(reversed(view.raises()), key=view.chance_true, default=None)
