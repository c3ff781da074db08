"""Perudo, as it is offered and told: what differs from Liar's Dice."""

from collections.abc import Mapping
from typing import ClassVar, cast

from engine.dice import Dice
from engine.events import BidPlaced, CalzaCalled, CupsLifted, Palifico, PalificoBid
from engine.liars import LiarsRules, LiarsView
from engine.moves import Bid, Illegal
from engine.perudo import ACE, PerudoRules, PerudoView
from service.chat.buttons import Button
from service.chat.text import Text, bold, joined, plain, sentences
from service.chat.translator import Translator, later
from service.chat.view_context import ViewContext
from service.games.game import HouseRule, call_name, move_name, percent
from service.games.liars import LiarsDice
from service.games.liars_help import example_bid
from service.games.liars_words import typed
from service.table.events import News
from service.table.options import Options, OptionValues
from service.table.script import Script


class Perudo(LiarsDice):
    name = PerudoRules.name
    defaults = Options(PerudoRules())
    practice = PerudoRules(dice=2)
    script = Script(((1, 5), (3, 4), (2, 4), (3,)), ("call", Bid(1, 4), Bid(3, 3)))
    title = later("Perudo")
    pitch = later("Bid on everyone's hidden dice, and lose one when wrong.")
    sample = (1, 3, 3)
    play_label = later("Play Perudo")
    menu_line = later("Open a table of Perudo")
    moves_help = "Type a bid such as 3 5 (three fives), liar, or calza."
    house_rules: ClassVar[Mapping[str, HouseRule]] = {}
    overruling: ClassVar[Mapping[str, OptionValues]] = {}

    def public(self, ctx: ViewContext) -> PerudoView:
        return cast(PerudoView, ctx.public)

    def describe(self, tr: Translator, rules: LiarsRules) -> list[Text]:
        return [*super().describe(tr, rules), tr.say("aces wild")]

    def counts(self, rules: LiarsRules) -> dict[str, str]:
        return {}

    def teach(self, tr: Translator, rules: LiarsRules) -> list[Text]:
        _, raising, losing = super().teach(tr, rules)
        return [
            tr.say(
                "Perudo: everyone has a cup of secret dice. A bid such as {bid} says that at least 3 dice "
                "on the whole table show a five. Ones are aces, and count as any face.",
                bid=example_bid(tr),
            ),
            sentences(raising, losing),
            sentences(tr.say("No round opens on aces."), _to_aces(tr), _from_aces(tr)),
        ]

    def teach_for_three(self, tr: Translator, rules: LiarsRules) -> list[Text]:
        return [self.terms(tr, rules)[term] for term in ("palifico", "calza")]

    def terms(self, tr: Translator, rules: LiarsRules) -> dict[str, Text]:
        wild = tr.say("Ones are called aces, and count as whatever face is bid.")
        return super().terms(tr, rules) | {
            "wild": wild,
            "aces": sentences(wild, _to_aces(tr), _from_aces(tr)),
            "calza": sentences(_calza_rule(tr), tr.say("It needs three players, and no palifico.")),
            "palifico": tr.say(
                "When a player is first down to one die, and three or more are left, the next round is "
                "palifico: aces are not wild, and the opening face cannot change."
            ),
        }

    def ranking(self, tr: Translator, rules: LiarsRules) -> Text:
        return sentences(super().ranking(tr, rules), _to_aces(tr), _from_aces(tr))

    def reminder(self, ctx: ViewContext) -> Text:
        """A chat has the Calza button before its lesson, so the stakes come with it."""
        has_button = ctx.tr.can.edits and self.public(ctx).check_calza() is None
        stakes = ctx.tr.say("Calza bets a die that the bid is exact.") if has_button else None
        return sentences(super().reminder(ctx), stakes)

    def wild_rule(self, tr: Translator) -> Text:
        return tr.say("Aces (ones) count as any face.")

    def wild_note(self, tr: Translator) -> Text:
        return tr.say("aces (1) wild")

    def lessons(self, ctx: ViewContext) -> dict[str, Text]:
        tr, view, found = ctx.tr, self.public(ctx), {}
        if view.palifico:
            return {"palifico": tr.say("In a palifico round, raise only the quantity: the first face stays.")}
        if view.standing and view.standing.face == ACE:
            found["back"] = _from_aces(tr)
        found |= super().lessons(ctx)
        if view.standing and view.standing.face != ACE:
            found["aces"] = _to_aces(tr)
        if view.check_calza() is None and not tr.can.draws_board:  # A board names the stakes at every offer.
            found["calza"] = _calza_rule(tr)
        return found

    def odds(self, ctx: ViewContext, view: LiarsView) -> list[Text]:
        assert isinstance(view, PerudoView)
        found = super().odds(ctx, view)
        if view.standing and view.check_calza() is None:
            chance = percent(ctx.tr, view.chance_exact(view.standing))
            found.insert(2, ctx.tr.say("It is exact (calza): {chance}.", chance=chance))
        return found

    def bid_label(self, tr: Translator, bid: Bid) -> str:
        if bid.face == ACE:
            return plain(tr.count("{n} ace", "{n} aces", bid.quantity))
        return super().bid_label(tr, bid)

    def lowest_raises(self, view: LiarsView) -> list[Bid]:
        """On a plain face, and on aces."""
        lowest = view.lowest_raises()
        return [bid for bid in lowest if bid.face != ACE][:1] + [bid for bid in lowest if bid.face == ACE]

    def conditions(self, ctx: ViewContext) -> list[Text]:
        palifico = [ctx.tr.say("palifico: no wild aces")] if self.public(ctx).palifico else []
        return [*super().conditions(ctx), *palifico]

    def choices_on_screen(self, ctx: ViewContext) -> Text:
        tr, view = ctx.tr, self.public(ctx)
        if tr.can.draws_board and not view.claims and ACE not in view.open_faces():
            return tr.say("Open with any bid but aces.")  # A chat's buttons offer none.
        if view.check_calza():
            return super().choices_on_screen(ctx)
        stakes = tr.say("Say Calza if you think it is exact: win a die back, or lose one.")
        choices = super().choices_on_screen(ctx) if view.raises() else _call_or_calza(tr)
        return sentences(choices, stakes if tr.can.draws_board else None)

    def choices_by_sms(self, ctx: ViewContext) -> Text:
        tr, view = ctx.tr, self.public(ctx)
        if not view.claims:
            aces = None if ACE in view.open_faces() else tr.say("Not on aces.")
            return sentences(super().choices_by_sms(ctx), aces)
        may_calza = view.check_calza() is None
        if not view.raises():
            return _call_or_calza(tr) if may_calza else []
        bid, *on_aces = (
            typed(each) if ctx.is_terse else f"{typed(each)} ({self.bid_label(tr, each)})"
            for each in self.lowest_raises(view)
        )
        # A text has no room for the stakes, so a newcomer first hears of calza in its lesson.
        calza = [tr.command("calza")] if may_calza and "calza" not in ctx.untaught else []
        moves = [tr.words("{bid} or higher", bid=bid), *on_aces, tr.command("liar"), *calza]
        return tr.say("Reply {moves}.", moves=tr.either(moves))

    def calls(self, ctx: ViewContext) -> list[Button]:
        calza = ctx.button(ctx.tr.words("Calza"), "calza")
        return [*super().calls(ctx), *([calza] if self.public(ctx).check_calza() is None else [])]

    def refusal(self, ctx: ViewContext, why: Illegal) -> Text | None:
        tr, view = ctx.tr, self.public(ctx)
        match why:
            case Illegal.OPENED_ON_ACES:
                return tr.say("No round opens on aces. Bid a face from 2 to 6.")
            case Illegal.FACE_IS_FIXED:
                return sentences(tr.say("In a palifico round the face cannot change."), self.way_up(ctx))
            case Illegal.NO_SUCH_QUANTITY if view.claims:
                return sentences(tr.say("{n} dice in play.", n=view.dice_in_play), self.way_up(ctx))
            case Illegal.CALZA_IN_PALIFICO:
                return tr.say("There is no calza in a palifico round.")
            case Illegal.CALZA_WITH_TWO:
                return tr.say("There is no calza with only two players left.")
        return super().refusal(ctx, why)

    def story_line(self, ctx: ViewContext, event: News) -> Text | None:
        if isinstance(event, Palifico):
            return ctx.tr.say(
                "☝️ {name} is down to one die. Palifico: aces are not wild, and the first face stays.",
                name=ctx.name(event.seat),
            )
        return super().story_line(ctx, event)

    def truth(self, ctx: ViewContext, claim: BidPlaced, dice: tuple[Dice, ...]) -> tuple[Text, bool]:
        text, is_true = super().truth(ctx, claim, dice)
        palifico = ctx.tr.say("palifico") if isinstance(claim, PalificoBid) else None
        return joined(", ", [palifico, text]), is_true

    def call_and_cost(self, ctx: ViewContext, event: CupsLifted | CalzaCalled) -> tuple[Text, Text]:
        if not isinstance(event, CalzaCalled):
            return super().call_and_cost(ctx, event)
        caller, bid = ctx.mover(event.caller, event), bold(self.claim_label(ctx.tr, event.claim))
        call = ctx.tr.say("🎯 {caller} says calza: exactly {bid}!", caller=caller, bid=bid)
        return call, sentences(_calza_outcome(ctx, event), self.lives_left(ctx, event, event.caller))


def _calza_outcome(ctx: ViewContext, event: CalzaCalled) -> Text:
    tr, name = ctx.tr, ctx.name(event.caller)
    if event.loser is not None:
        return sentences(["💔"], tr.say("Not exact:"), tr.say("{name} loses a die.", name=name))
    if event.regained:
        return tr.say("Spot on: {name} gets a die back.", name=name)
    return tr.say("Spot on, but the cup of {name} is full already.", name=name)


def _call_or_calza(tr: Translator) -> Text:
    return tr.say("No bid is higher: say {liar} or {calza}.", liar=call_name(tr), calza=_calza_name(tr))


def _calza_name(tr: Translator) -> Text:
    return [move_name(tr, later("Calza"), "calza")]


def _calza_rule(tr: Translator) -> Text:
    return tr.say(
        "Say {calza} if the bid seems exactly right: "
        "if so, you get a lost die back, and if not, you lose one.",
        calza=_calza_name(tr),
    )


def _to_aces(tr: Translator) -> Text:
    return tr.say("To bid aces, halve the quantity and round up: 3 aces follow 5 fours.")


def _from_aces(tr: Translator) -> Text:
    return tr.say("After aces, bid more aces, or double plus one of another face: 7 twos follow 3 aces.")
