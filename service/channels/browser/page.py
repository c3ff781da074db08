"""The page in a reader's language."""

import html
import json
from functools import cache
from importlib.resources import files
from string import Template

from msgspec import Struct, to_builtins
from starlette.responses import HTMLResponse, Response

from engine.dice import Dice
from service.app.talking import LONGEST_TALK
from service.channels.browser import CAPABILITIES, assets
from service.channels.browser.headers import PRIVATE
from service.channels.browser.words import IN_PAGE, IN_SCRIPTS
from service.chat.parser import MAX_TEXT
from service.chat.translator import Translator
from service.games import GAMES
from service.table.names import MAX_NAME

_PREVIEW = "<!-- preview -->"


class GameOffer(Struct):
    """A game as the home screen offers it."""

    name: str
    title: str
    pitch: str
    sample: Dice


def response(language: str, preview: str = "") -> Response:
    """`preview` is the tags that make a pasted link look like an invitation."""
    return HTMLResponse(_filled(language).replace(_PREVIEW, preview, 1), headers=PRIVATE)


@cache
def _filled(language: str) -> str:
    tr = Translator(language, CAPABILITIES)
    # The scripts fill in these names themselves.
    blanks = {name: f"{{{name}}}" for name in ("code", "n", "name", "device", "time")}
    games = [
        GameOffer(name, tr.words(game.title), tr.words(game.pitch), game.sample)
        for name, game in GAMES.items()
    ]
    values = {
        **{key: tr.words(text) for key, text in IN_PAGE.items()},
        "words": json.dumps({key: tr.words(text, **blanks) for key, text in IN_SCRIPTS.items()}),
        "games": json.dumps(to_builtins(games)),
        "language": language,
        "static": assets.folder(),
        "max_name": str(MAX_NAME),
        "max_talk": str(LONGEST_TALK),
        "max_text": str(MAX_TEXT),
    }
    # With these the browser fetches all scripts together, and not each after the one that imports it.
    preloads = [f'<link rel="modulepreload" href="{assets.folder()}/{name}">' for name in assets.modules()]
    template = Template((files(__package__) / "page.html").read_text("utf-8"))
    escaped = {key: html.escape(value) for key, value in values.items()}
    return template.substitute(escaped, preview=_PREVIEW, preloads="\n  ".join(preloads))
