"""Mia, as it is offered and told. Its buttons are in `mia_keys`, and what teaches it in `mia_help`."""

from collections.abc import Mapping
from typing import ClassVar

from engine.dice import Dice
from engine.events import Claimed, ClaimedTooLow, CupLifted, RolledForMia
from engine.mia import MIA, MiaRules, MiaView, rank_of
from engine.moves import Bid, Claim, Illegal
from service.chat.commands import Numbers, Unclear
from service.chat.hindsight import claim_before
from service.chat.messages import BoardClaim, BoardCup, BoardReveal
from service.chat.text import Span, Text, bold, lines, sentences
from service.chat.translator import Translator, later
from service.chat.view_context import ViewContext
from service.games import mia_help, mia_keys
from service.games.game import (
    PACES,
    Game,
    HouseRule,
    doubt_line,
    rounds_to_last_player,
)
from service.games.mia_help import rank_label
from service.games.mia_keys import offered
from service.games.mia_verdicts import cost_of, quip_on
from service.table.events import Forced, News
from service.table.options import DAY, Options, OptionValues
from service.table.script import Script


class Mia(Game[MiaRules, MiaView, Claimed]):
    name = MiaRules.name
    defaults = Options(MiaRules())
    practice = MiaRules(lives=3)  # A wrong call of Mia costs two, and must not end it.
    script = Script(((4, 3), (5, 2), (4, 1), (3, 2), (5, 4)), ("call", 52, "roll", 66, MIA))
    title = later("Mia")
    pitch = later("Roll two hidden dice, claim ever higher, and catch the liars.")
    lessons_on_stakes = frozenset({"roll", "mia", "stake"})
    sample = (6, 5)
    play_label = later("Play Mia")
    menu_line = later("Open a table of Mia")
    moves_help = "Type roll, liar, a claim such as 54, or blind."
    example_move = ("say", "54")
    example_plan = "65"
    why_one_cup = later("nobody could keep several claims in mind that they hear only once")
    house_rules: ClassVar[Mapping[str, HouseRule]] = {
        "survivor": HouseRule(later("Last one standing"), later("play on until one player is left")),
        "atleast": HouseRule(
            later("Higher dice count"), later("a claim is true if the dice are that or above")
        ),
        "higher": HouseRule(later("Always claim higher"), later("each claim must beat the last")),
        "noblind": HouseRule(later("No blind roll"), later("no blind re-roll")),
        "lille": HouseRule(later("Little Mia (31)"), later("31 ranks just under Mia")),
        "norepeat": HouseRule(
            later("Hear claims once"), later("you hear a claim once, and claiming too low costs a life")
        ),
    }
    presets: ClassVar[Mapping[str, OptionValues]] = {
        "danish": {"lille": True, "atleast": True},
        "german": {"atleast": True, "higher": True, "noblind": True},
        "quick": {"ends": DAY, "lives": 3},
        **PACES,
    }
    local_rules: ClassVar[Mapping[str, str]] = {
        "danish": later("Danish rules"),
        "german": later("German rules"),
    }
    tells: ClassVar[Mapping[str, str]] = {
        "opening": later("{name} lied in {k} of {n} openings."),
        "pair": later("{name} lied in {k} of {n} claims of a pair."),
        "best": later("{name} lied in {k} of {n} claims of Mia."),
        "least": later("{name} lied in {k} of {n} lowest possible claims."),
        "leap": later("{name} lied in {k} of {n} claims above the minimum."),
    }

    teach = staticmethod(mia_help.teach)
    rules_in_brief = staticmethod(mia_help.rules_in_brief)
    ranking = staticmethod(mia_help.ranking)
    terms = staticmethod(mia_help.terms)
    advises_call = staticmethod(mia_help.advises_call)
    ranks = staticmethod(mia_keys.ranks)
    keyboard = staticmethod(mia_keys.keyboard)
    plan_buttons = staticmethod(mia_keys.plan_buttons)
    picks = staticmethod(mia_keys.picks)

    def expected_turns(self, rules: MiaRules, seats: int) -> float:
        to_first_out = rules.lives + 0.58 * (seats - 1) * (rules.lives - 1)
        return 2.8 * (rounds_to_last_player(rules.lives, seats) if rules.survivor else to_first_out)

    def reminder(self, ctx: ViewContext) -> Text:
        return mia_help.short_ranking(ctx.tr, self.public(ctx).rules)

    def lessons(self, ctx: ViewContext) -> dict[str, Text]:
        tr, view = ctx.tr, self.public(ctx)
        # A text has room for one lesson at most, and the move needs it.
        has_goal = ctx.read_state.practice is not None and not tr.can.metered
        return ({"goal": mia_help.goal(tr, view.rules)} if has_goal else {}) | mia_help.lessons(tr, view)

    def advice(self, ctx: ViewContext, view: MiaView) -> Text:
        return mia_help.advice(ctx.tr, view)

    def odds(self, ctx: ViewContext, view: MiaView) -> list[Text]:
        return mia_help.odds(ctx.tr, view)

    def read_numbers(self, numbers: Numbers) -> Claim | Unclear:
        return numbers.claim

    def dice_label(self, tr: Translator, dice: Dice) -> str:
        return str(rank_of(dice))

    def in_order(self, dice: Dice) -> Dice:
        return divmod(rank_of(dice), 10)

    def bold_dice(self, tr: Translator, dice: Dice) -> Span:
        """A screen is told the faces, and draws them beside the digits."""
        return Span(self.dice_label(tr, dice), "bold", f"dice:{dice[0]}{dice[1]}:{rank_of(dice)}")

    def claim_label(self, tr: Translator, claim: Claimed) -> str:
        rank = rank_label(tr, claim.rank)
        return tr.words("{rank} or above", rank=rank) if claim.blind and claim.rank != MIA else rank

    def move_label(self, tr: Translator, move: Claim | Bid) -> str:
        assert isinstance(move, Claim)
        return rank_label(tr, move.rank)

    def claim_code(self, claim: Claimed) -> str:
        return str(claim.rank)

    def situation(self, ctx: ViewContext, with_claim: bool) -> Text:
        claims = self.public(ctx).claims
        return self._claim_line(ctx, claims[-1], with_claim) if claims else []

    def choices_on_screen(self, ctx: ViewContext) -> Text:
        tr, view = ctx.tr, self.public(ctx)
        if not view.claims:
            return tr.say("You open: any claim, true or not.")
        if not view.rolled:
            if view.standing == MIA and not view.hides_claims:
                return tr.say("Liar! risks 2 lives. Roll costs 1, unless you get 21.")
            either = tr.say("Believe it?") if tr.can.edits else tr.say("Roll, or call Liar!")
            if not _leaves_only_mia(view):
                return either
            return sentences(either, tr.say("If you roll you must claim Mia, with 2 lives at stake."))
        if view.hides_claims:
            claim = tr.say("Make your claim.")
        else:
            claim = tr.say("Claim {rank} or higher.", rank=rank_label(tr, offered(view)[0]))
        if tr.can.edits or not view.may_go_blind:
            return claim
        return sentences(claim, tr.say("Or re-roll unseen and say “that or above”."))

    def choices_by_sms(self, ctx: ViewContext) -> Text:
        tr, view = ctx.tr, self.public(ctx)
        if not view.claims and ctx.is_terse:
            return tr.say("You open: reply with a claim.")
        if not view.claims:
            return tr.say("You open. Reply with any claim, such as 43.")
        if not view.rolled:
            if view.standing == MIA and not view.hides_claims:
                return tr.say("Reply /liar (2 lives at stake) or /roll (21 or lose 1).")
            if _leaves_only_mia(view):
                return tr.say("Reply /liar, or /roll and claim Mia (2 lives at stake).")
            return tr.say("Reply /roll or /liar.")
        if view.hides_claims:
            claim = tr.say("Reply with your claim.")
        else:
            claim = tr.say("Reply {rank} or higher.", rank=rank_label(tr, offered(view)[0]))
        is_new = "blind" in ctx.untaught and not ctx.is_terse
        blind = tr.say("Or /blind re-rolls unseen.") if is_new else tr.say("Or /blind.")
        return sentences(claim, blind if view.may_go_blind else None)

    def story_line(self, ctx: ViewContext, event: News) -> Text | None:
        tr = ctx.tr
        match event:
            case CupLifted() | RolledForMia() if ctx.is_terse and (loss := self._terse_loss(ctx, event)):
                return loss
            case Claimed():
                return self._claim_line(ctx, event, not ctx.hides_claims)
            case CupLifted():
                call, dice, cost = self._call(ctx, event)
                return (sentences if ctx.is_brief else lines)(sentences(call, dice), cost)
            case RolledForMia(seat, shown) if shown == MIA:
                return tr.say(
                    "🎉 {name} rolls for Mia and gets it! The 21 passes on.", name=ctx.mover(seat, event)
                )
            case RolledForMia(seat):
                return sentences(self._missed_mia(ctx, event), self.lives_left(ctx, event, seat))
            case Forced(seat, "roll"):
                return tr.say("{name} can only roll for it: 21, or lose a life.", name=ctx.name(seat))
            case Forced(seat):
                return tr.say("{name} can only claim Mia, so that is said for them.", name=ctx.name(seat))
            case ClaimedTooLow(seat, rank, standing):
                return tr.say(
                    "🙉 {name} says {claim} after {standing}: too low, and a life gone.",
                    name=ctx.mover(seat, event),
                    claim=bold(rank_label(tr, rank)),
                    standing=bold(rank_label(tr, standing)),
                )
        return None

    def truth(self, ctx: ViewContext, claim: Claimed, dice: tuple[Dice, ...]) -> tuple[Text, bool]:
        label = self.bold_dice if ctx.tr.can.draws_board else self.dice_label
        had = ctx.tr.say("had {dice}", dice=label(ctx.tr, self.in_order(dice[0])))
        return had, self.public(ctx).rules.is_true(claim, rank_of(dice[0]))

    def read_claim(
        self, rules: MiaRules, claim: Claimed, standing: Claimed | None, dice: tuple[Dice, ...]
    ) -> tuple[list[str], bool]:
        if claim.blind:
            return [], False
        step = "opening"
        if standing:
            step = "least" if claim.rank == rules.claims_after(standing.rank)[0] else "leap"
        kinds = [step, *["best"] * (claim.rank == MIA), *["pair"] * (claim.rank % 11 == 0)]
        return kinds, not rules.is_true(claim, rank_of(dice[0]))

    def overstated_by(self, ctx: ViewContext, claim: Claimed, dice: tuple[Dice, ...]) -> int:
        rules = self.public(ctx).rules
        return rules.height(claim.rank) - rules.height(rank_of(dice[0]))

    def is_blind(self, claim: Claimed) -> bool:
        return claim.blind

    def refusal(self, ctx: ViewContext, why: Illegal) -> Text | None:
        if why is not Illegal.TOO_LOW:
            return None
        view = self.public(ctx)
        lowest = rank_label(ctx.tr, view.rules.claims_after(view.standing)[0])
        return ctx.tr.say("Too low. You must claim {rank} or higher, true or not.", rank=lowest)

    def behind(self, ctx: ViewContext, claim: Claimed, dice: tuple[Dice, ...]) -> tuple[Dice, None]:
        return self.in_order(dice[0]), None

    def drawn_claim(self, tr: Translator, claim: Claimed) -> BoardClaim:
        return BoardClaim(claim.seat, self.claim_label(tr, claim), divmod(claim.rank, 10))

    def reveal(self, ctx: ViewContext, event: News) -> BoardReveal | None:
        match event:
            case CupLifted():
                heading, dice, cost = self._call(ctx, event)
                outcome = lines(dice, cost)
                return BoardReveal(heading, [BoardCup(event.claim.seat, divmod(event.shown, 10))], outcome)
            case RolledForMia(seat, shown):
                return BoardReveal(self.story_line(ctx, event) or [], [BoardCup(seat, divmod(shown, 10))], [])
        return None

    def has_rolled(self, ctx: ViewContext, seat: int) -> bool:
        return bool(ctx.public.claims) and ctx.holds_dice(seat)

    def _claim_line(self, ctx: ViewContext, claim: Claimed, with_claim: bool) -> Text:
        tr, name = ctx.tr, ctx.mover(claim.seat, claim)
        if not with_claim:
            return tr.say("{name} has made a claim.", name=name)
        label = bold(self.claim_label(tr, claim))
        if claim.blind:
            return tr.say("{name} says {claim}, blind.", name=name, claim=label)
        return tr.say("{name} says {claim}.", name=name, claim=label)

    def _missed_mia(self, ctx: ViewContext, event: RolledForMia) -> Text:
        """It names the claim that was to be matched, as a group's post stands without the card."""
        tr, name, dice = ctx.tr, ctx.mover(event.seat, event), self._shown(ctx.tr, event.shown)
        claim = None if ctx.is_brief else claim_before(ctx, event)
        if claim is None or claim.seat == event.seat:
            return tr.say("🎲 {name} needs Mia (21), rolls {dice} and loses a life.", name=name, dice=dice)
        template = later("🎲 {name} needs 21 to match {other}'s Mia, rolls {dice} and loses a life.")
        return tr.say(template, name=name, other=ctx.name(claim.seat), dice=dice)

    def _terse_loss(self, ctx: ViewContext, event: CupLifted | RolledForMia) -> Text:
        """Who lost a life and why, in a few words. Empty if nobody did."""
        tr = ctx.tr
        if isinstance(event, RolledForMia):
            if event.shown == MIA:
                return []
            name, cost = ctx.mover(event.seat, event), 1
            why = tr.say("{name} rolled {dice}, not 21", name=name, dice=event.shown)
        else:
            claim, cost = self.claim_label(tr, event.claim), event.cost
            if event.loser == event.caller:
                why = tr.say(
                    "{name} doubted a true {claim}", name=ctx.mover(event.caller, event), claim=claim
                )
            else:
                name = ctx.mover(event.loser, event.claim)
                why = tr.say("{name} said {claim}, had {dice}", name=name, claim=claim, dice=event.shown)
        return [*why, ": ", *tr.count("-{n} life.", "-{n} lives.", cost)]

    def _shown(self, tr: Translator, rank: int) -> Text:
        return [self.bold_dice(tr, divmod(rank, 10))]

    def _call(self, ctx: ViewContext, event: CupLifted) -> tuple[Text, Text, Text]:
        """The call, what the cup held, and who pays."""
        tr, rules = ctx.tr, self.public(ctx).rules
        dice = tr.say("It was {dice}.", dice=self._shown(tr, event.shown))
        return (
            doubt_line(ctx, event, self.claim_label(tr, event.claim)),
            sentences(dice, None if ctx.is_brief else quip_on(ctx, event)),
            sentences(["💔"], cost_of(ctx, rules, event), self.lives_left(ctx, event, event.loser)),
        )


def _leaves_only_mia(view: MiaView) -> bool:
    """Whether whoever rolls now can claim nothing but Mia."""
    return view.rules.noblind and offered(view) == (MIA,)
