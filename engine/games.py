"""The games by name."""

from engine.liars import Liars, LiarsRules, LiarsView
from engine.mia import Mia, MiaRules, MiaView
from engine.perudo import Perudo, PerudoRules, PerudoView

Rules = MiaRules | LiarsRules | PerudoRules
Game = Mia | Liars | Perudo
View = MiaView | LiarsView | PerudoView

DEFAULT_RULES: dict[str, Rules] = {rules.name: rules for rules in (MiaRules(), LiarsRules(), PerudoRules())}
BASE_GAMES = (MiaRules.name, LiarsRules.name)
"""Those that vary no other. Unlike a variant, each takes `lives=N` and can seat eight."""
