"""Each game's words and buttons, by the game's name."""

from typing import Any, Protocol

from engine.dice import Dice
from engine.events import BidPlaced, Claimed
from engine.games import Rules
from service.chat.buttons import Button, Keyboard
from service.chat.text import Text
from service.chat.translator import Translator
from service.chat.view_context import ViewContext
from service.games import liars, mia
from service.table.events import News


class GameViews(Protocol):
    TITLE: str
    HOUSE_RULES: dict[str, str]
    EXAMPLE_PLAN: str

    def dice_label(self, tr: Translator, dice: Dice) -> str: ...
    def situation(self, ctx: ViewContext, with_claim: bool) -> Text: ...
    def choices(self, ctx: ViewContext) -> Text: ...
    def keyboard(self, ctx: ViewContext, whole_turn: bool) -> Keyboard: ...
    def plan_buttons(self, ctx: ViewContext) -> list[Button]: ...
    def story_line(self, ctx: ViewContext, event: News) -> Text | None: ...
    def teach(self, tr: Translator, rules: Any) -> list[Text]: ...


GAME_VIEWS: dict[str, GameViews] = {"mia": mia, "liars": liars}


def views_of(ctx: ViewContext) -> GameViews:
    return GAME_VIEWS[ctx.table.options.rules.name]


def title(tr: Translator, rules: Rules) -> str:
    return tr.words(GAME_VIEWS[rules.name].TITLE)


def claim_label(tr: Translator, claim: Claimed | BidPlaced) -> str:
    return mia.claim_label(tr, claim) if isinstance(claim, Claimed) else liars.bid_label(tr, claim.bid)
