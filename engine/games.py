"""The games by name."""

from engine.liars import Liars, LiarsRules, LiarsView
from engine.mia import Mia, MiaRules, MiaView

Rules = MiaRules | LiarsRules
Game = Mia | Liars
View = MiaView | LiarsView

DEFAULT_RULES: dict[str, Rules] = {rules.name: rules for rules in (MiaRules(), LiarsRules())}
