"""Each game's words and buttons, by the game's name."""

from typing import Any, Protocol

from engine.dice import Dice
from engine.events import BidPlaced, Claimed
from engine.games import Rules
from service.chat.buttons import Button, Keyboard
from service.chat.text import Text
from service.chat.views import liars, mia
from service.chat.views.scene import Scene
from service.chat.voice import Voice
from service.table.events import News


class GameViews(Protocol):
    TITLE: str
    HOUSE_RULES: dict[str, str]
    EXAMPLE_PLAN: str

    def dice_label(self, voice: Voice, dice: Dice) -> str: ...
    def situation(self, scene: Scene, with_claim: bool) -> Text: ...
    def choices(self, scene: Scene) -> Text: ...
    def keyboard(self, scene: Scene, whole_turn: bool) -> Keyboard: ...
    def plan_buttons(self, scene: Scene) -> list[Button]: ...
    def story_line(self, scene: Scene, event: News) -> Text | None: ...
    def teach(self, voice: Voice, rules: Any) -> list[Text]: ...


GAME_VIEWS: dict[str, GameViews] = {"mia": mia, "liars": liars}


def views_of(scene: Scene) -> GameViews:
    return GAME_VIEWS[scene.table.options.rules.name]


def title(voice: Voice, rules: Rules) -> str:
    return voice.words(GAME_VIEWS[rules.name].TITLE)


def claim_label(voice: Voice, claim: Claimed | BidPlaced) -> str:
    return mia.claim_label(voice, claim) if isinstance(claim, Claimed) else liars.bid_label(voice, claim.bid)
