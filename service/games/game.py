"""What the service asks of a game. The rules are the engine's; this is how they are offered and told."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import ClassVar, Generic, NamedTuple, TypeVar, cast

from engine.dice import Dice
from engine.events import AnyClaim, CupLifted, CupsLifted
from engine.games import Rules, View
from engine.moves import Bid, Claim, Illegal
from service.chat.buttons import Button, Keyboard
from service.chat.commands import Numbers, Unclear
from service.chat.hindsight import lives_then
from service.chat.messages import BoardClaim, BoardReveal, PickRow
from service.chat.text import Span, Text, bold
from service.chat.translator import Translator, later
from service.chat.view_context import ViewContext
from service.table.events import News
from service.table.options import DAY, HOUR, Options, OptionValues
from service.table.script import Script

PACES: dict[str, OptionValues] = {"day": {"turn": 4 * HOUR}, "live": {"turn": 30}, "slow": {"turn": DAY}}

RulesT = TypeVar("RulesT", bound=Rules)
ViewT = TypeVar("ViewT", bound=View)
ClaimT = TypeVar("ClaimT", bound=AnyClaim)


class HouseRule(NamedTuple):
    name: str
    meaning: str


class Game(ABC, Generic[RulesT, ViewT, ClaimT]):
    """A variant subclasses the game that it varies, and overrides only what differs."""

    name: ClassVar[str]
    """The command that opens it, and its rules' name in the engine."""
    defaults: ClassVar[Options]
    practice: ClassVar[Rules]
    """For `/learn`: about two minutes against one computer player."""
    script: ClassVar[Script]
    """The pupil opens and, by following the advice, tells the truth, bluffs and catches a bluff."""
    title: ClassVar[str]
    pitch: ClassVar[str]
    """What the game is, in one sentence."""
    lessons_on_stakes: ClassVar[frozenset[str]] = frozenset()
    """The names of the lessons that say what a move may cost. A card never holds them back."""
    sample: ClassVar[Dice]
    """Dice that stand for it in a picture."""
    play_label: ClassVar[str]
    menu_line: ClassVar[str]
    moves_help: ClassVar[str]
    """For the terminal, so in English only."""
    example_move: ClassVar[tuple[str, str]]
    """An English command word, and the numbers after it."""
    example_plan: ClassVar[str]
    why_one_cup: ClassVar[str]
    """For its rules' `one_cup_rule`."""
    house_rules: ClassVar[Mapping[str, HouseRule]]
    """By the option that switches it on."""
    presets: ClassVar[Mapping[str, OptionValues]] = {"quick": {"ends": DAY}, **PACES}
    local_rules: ClassVar[Mapping[str, str]] = {}
    """The presets that are a country's way to play, each with its button."""
    overruling: ClassVar[Mapping[str, OptionValues]] = {}
    """House rules that decide other options: the value that each implies, or None if it no longer applies."""
    tells: ClassVar[Mapping[str, str]]
    """By the kinds that `read_claim` gives: that `name` bluffed in `k` of `n` such claims."""

    def public(self, ctx: ViewContext) -> ViewT:
        return ctx.public  # type: ignore[return-value]  # A table is always shown by its own game.

    # Before the deal

    def values_in_force(self, options: Options) -> OptionValues:
        values = options.values()
        for rule, overruled in self.overruling.items():
            values |= overruled if values[rule] else {}
        return values

    def describe(self, tr: Translator, rules: RulesT) -> list[Text]:
        """What each player starts with."""
        return [tr.count("{n} life", "{n} lives", rules.lives)]

    def lives_label(self, tr: Translator, rules: RulesT, lives: int) -> Text:
        return tr.count("{n} life", "{n} lives", lives)

    def lives_are_dice(self, rules: RulesT) -> bool:
        """Whether a player who loses a round gives up a die."""
        return False

    def short_lives(self, tr: Translator, rules: RulesT, lives: int | Text) -> Text:
        """By SMS: one seat's, or a list of everyone's."""
        return tr.say("Lives: {lives}.", lives=lives)

    def lives_mark(self, rules: RulesT, lives: int) -> str:
        """A seat's lives beside its name: `♥5`, or `🎲5` where they are dice."""
        return f"{'🎲' if self.lives_are_dice(rules) else '♥'}{lives}"

    def lives_left(self, ctx: ViewContext, event: News, seat: int) -> Text:
        """The lives that the event left the seat with, where no board draws them and there is room."""
        lives = None if ctx.is_brief or ctx.tr.can.draws_board else lives_then(ctx, event)
        rules = cast(RulesT, ctx.table.options.rules)
        return [self.lives_mark(rules, lives[seat])] if lives and lives[seat] else []

    def counts(self, rules: RulesT) -> dict[str, str]:
        """The options that the lobby offers from 1 to 6, each with its symbol."""
        return {"lives": "♥"}

    @abstractmethod
    def teach(self, tr: Translator, rules: RulesT) -> list[Text]:
        """The rules, in paragraphs."""

    def teach_for_three(self, tr: Translator, rules: RulesT) -> list[Text]:
        """The further rules that apply only with three players or more."""
        return []

    @abstractmethod
    def ranking(self, tr: Translator, rules: RulesT) -> Text:
        """What beats what, for someone who has asked."""

    @abstractmethod
    def terms(self, tr: Translator, rules: RulesT) -> dict[str, Text]:
        """What each of the game's words means, by its English name."""

    @abstractmethod
    def expected_turns(self, rules: RulesT, seats: int) -> float:
        """In a whole game, for the lobby's estimate."""

    # Help with a choice

    @abstractmethod
    def reminder(self, ctx: ViewContext) -> Text:
        """How claims rank just now. A newcomer, a text and a board have it in view, so it is short."""

    def conditions(self, ctx: ViewContext) -> list[Text]:
        """What bears on every choice in this round, in two or three words each."""
        return []

    def ranks(self, tr: Translator, rules: RulesT) -> list[str]:
        """Low to high, for a board, if there are few enough to list."""
        return []

    @abstractmethod
    def rules_in_brief(self, tr: Translator, rules: RulesT) -> Text:
        """For a pop-up, so at most 200 characters in every language."""

    @abstractmethod
    def lessons(self, ctx: ViewContext) -> dict[str, Text]:
        """What a newcomer needs for the choice on turn, the most urgent first, by names that are stored.
        A group may read them, so they go by the public view."""

    @abstractmethod
    def advice(self, ctx: ViewContext, view: ViewT) -> Text:
        """What to try now, in a practice game."""

    @abstractmethod
    def advises_call(self, view: ViewT) -> bool: ...

    @abstractmethod
    def odds(self, ctx: ViewContext, view: ViewT) -> list[Text]:
        """The plain chances, which assume nothing of how the others play. They fit a pop-up."""

    # Words

    @abstractmethod
    def read_numbers(self, numbers: Numbers) -> Claim | Bid | Unclear:
        """What typed numbers mean in this game."""

    @abstractmethod
    def dice_label(self, tr: Translator, dice: Dice) -> str: ...

    def in_order(self, dice: Dice) -> Dice:
        """The dice in the order in which they are read."""
        return dice

    def bold_dice(self, tr: Translator, dice: Dice) -> Span:
        return bold(self.dice_label(tr, dice))

    @abstractmethod
    def claim_label(self, tr: Translator, claim: ClaimT) -> str: ...

    @abstractmethod
    def move_label(self, tr: Translator, move: Claim | Bid) -> str: ...

    def plan_label(self, ctx: ViewContext, threshold: Claim | Bid) -> str:
        """The claim from which a plan calls."""
        return self.move_label(ctx.tr, threshold)

    @abstractmethod
    def claim_code(self, claim: ClaimT) -> str:
        """For the host's programs, so in no language."""

    @abstractmethod
    def situation(self, ctx: ViewContext, with_claim: bool) -> Text:
        """What the seat on turn faces."""

    def choices(self, ctx: ViewContext) -> Text:
        """What the seat on turn can do."""
        return self.choices_by_sms(ctx) if ctx.tr.can.metered else self.choices_on_screen(ctx)

    @abstractmethod
    def choices_on_screen(self, ctx: ViewContext) -> Text: ...

    @abstractmethod
    def choices_by_sms(self, ctx: ViewContext) -> Text: ...

    @abstractmethod
    def story_line(self, ctx: ViewContext, event: News) -> Text | None:
        """For this game's own events."""

    @abstractmethod
    def truth(self, ctx: ViewContext, claim: ClaimT, dice: tuple[Dice, ...]) -> tuple[Text, bool]:
        """For the replay: what was really there, and whether the claim was true."""

    @abstractmethod
    def read_claim(
        self, rules: RulesT, claim: ClaimT, standing: ClaimT | None, dice: tuple[Dice, ...]
    ) -> tuple[list[str], bool]:
        """For tells: the kinds that a claim is of, which are stored, and whether its maker was bluffing."""

    @abstractmethod
    def overstated_by(self, ctx: ViewContext, claim: ClaimT, dice: tuple[Dice, ...]) -> int:
        """How many ranks or dice the claim was above what was there. Zero or less if it was not."""

    def is_blind(self, claim: ClaimT) -> bool:
        """Whether its maker saw none of the dice, and so cannot have bluffed."""
        return False

    @abstractmethod
    def refusal(self, ctx: ViewContext, why: Illegal) -> Text | None:
        """For the refusals that name this game's claims or dice."""

    # Buttons and the board

    @abstractmethod
    def keyboard(
        self, ctx: ViewContext, on_card: bool = False, with_claims: bool = True, dice: Dice = ()
    ) -> Keyboard:
        """The moves. A board has `picks` for its claims, and a private prompt gives its reader's `dice`."""

    @abstractmethod
    def plan_buttons(self, ctx: ViewContext) -> list[Button]: ...

    @abstractmethod
    def picks(self, ctx: ViewContext, view: ViewT) -> list[PickRow]:
        """The claims open to the viewer, low to high."""

    @abstractmethod
    def behind(self, ctx: ViewContext, claim: ClaimT, dice: tuple[Dice, ...]) -> tuple[Dice, int | None]:
        """For a picture: the claimer's own dice and, for a bid, how many of its face the table had."""

    @abstractmethod
    def drawn_claim(self, tr: Translator, claim: ClaimT) -> BoardClaim: ...

    @abstractmethod
    def reveal(self, ctx: ViewContext, event: News) -> BoardReveal | None:
        """For this game's events that show dice."""

    def has_rolled(self, ctx: ViewContext, seat: int) -> bool:
        """Whether the seat has taken the cup from another player."""
        return False


def large_dice(dice: Dice) -> str:
    """Keycap emoji, which a chat draws large. Fonts draw the glyphs of dice too small to read."""
    return "".join(map("{}\N{VARIATION SELECTOR-16}\N{COMBINING ENCLOSING KEYCAP}".format, dice))


def doubt_line(ctx: ViewContext, call: CupLifted | CupsLifted, label: str) -> Text:
    """Who called, and on whose claim."""
    caller, name = ctx.mover(call.caller, call), ctx.mover(call.claim.seat, call.claim)
    template = later("🔔 {caller} doubts {name}'s {claim}.")
    if call.claim.by_stand_in:
        template = later("🔔 {caller} doubts {claim} from {name}.")
    return ctx.tr.say(template, caller=caller, name=name, claim=bold(label))


def move_name(tr: Translator, label: str, command: str) -> Span:
    """A move as the reader makes it: by its button, or else by its word."""
    return bold(tr.words(label) if tr.can.buttons else tr.command(command))


def plan_button_label(tr: Translator, least: str, unit: str = "") -> str:
    """A chat's keyboard has three to a row, and no room for a sentence."""
    if tr.can.draws_board:
        return tr.words("Call Liar! at {claim} or more", claim=least)
    return tr.words("Call {claim}+", claim=least + unit)


def call_name(tr: Translator) -> Span:
    return move_name(tr, later("Liar!"), "liar")


def percent(tr: Translator, chance: float) -> Span:
    """Only what is certain is rounded to 0 or 100."""
    is_certain = not 1e-12 < chance < 1 - 1e-12
    return bold(tr.percent(round(chance) if is_certain else min(0.99, max(0.01, chance))))


def rounds_to_last_player(lives: int, seats: int) -> float:
    return seats * lives - (lives + 1) / 2
