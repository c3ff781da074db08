"""The page in a reader's language, and its files."""

import html
import json
from functools import cache
from importlib.resources import files
from string import Template

from starlette.responses import HTMLResponse, Response
from starlette.staticfiles import StaticFiles
from starlette.types import Scope

from service.app.talk import LONGEST_TALK
from service.channels.browser import CAPABILITIES
from service.channels.browser.headers import GUARDED, PRIVATE
from service.channels.browser.words import IN_PAGE, IN_SCRIPTS
from service.chat.parser import MAX_TEXT
from service.chat.translator import Translator
from service.games import GAMES
from service.table.names import MAX_NAME

_TYPES = {"js": "text/javascript", "css": "text/css"}


def response(language: str) -> Response:
    return HTMLResponse(_filled(language), headers=PRIVATE)


@cache
def _filled(language: str) -> str:
    tr = Translator(language, CAPABILITIES)
    # The scripts fill in these names themselves.
    blanks = {name: f"{{{name}}}" for name in ("code", "n", "name", "device", "time")}
    games = [
        {"name": name, "title": tr.words(game.title), "pitch": tr.words(game.pitch), "sample": game.sample}
        for name, game in GAMES.items()
    ]
    values = {
        **{key: tr.words(text) for key, text in IN_PAGE.items()},
        "words": json.dumps({key: tr.words(text, **blanks) for key, text in IN_SCRIPTS.items()}),
        "games": json.dumps(games),
        "language": language,
        "max_name": str(MAX_NAME),
        "max_talk": str(LONGEST_TALK),
        "max_text": str(MAX_TEXT),
    }
    template = Template((files(__package__) / "page.html").read_text("utf-8"))
    return template.substitute({key: html.escape(value) for key, value in values.items()})


class Assets(StaticFiles):
    def __init__(self) -> None:
        super().__init__(packages=[(__package__, "static")])

    async def get_response(self, path: str, scope: Scope) -> Response:
        found = await super().get_response(path, scope)
        # Asked for afresh each time, so that an upgrade never mixes old scripts with new.
        found.headers.update({**GUARDED, "Cache-Control": "no-cache"})
        # The system's own list of types may be wrong, and a module of the wrong type is not run.
        if kind := _TYPES.get(path.rpartition(".")[2]):
            found.headers["Content-Type"] = f"{kind}; charset=utf-8"
        return found
