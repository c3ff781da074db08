"""The list of features. Each is a folder whose `FEATURE` says what it adds: docs/developers/extending.md."""

from importlib import import_module

from service.app.feature import Features

_FOLDERS = [
    "play",
    "guide",
    "hints",
    "talk",
    "invite",
    "duels",
    "daily",
    "today",
    "rematch",
    "standings",
    "forfeits",
    "guesses",
    "tells",
    "replay",
    "review",
    "proof",
    "learning",
    "devices",
    "account",
]

FEATURES = Features([import_module(f"{__name__}.{folder}").FEATURE for folder in _FOLDERS])
