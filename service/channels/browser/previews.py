"""How a link to the page looks when it is pasted into a chat. Anyone may fetch that, so it names nobody."""

import html
from collections.abc import Callable
from functools import cache

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from service import pictures
from service.channels.browser import CAPABILITIES
from service.channels.browser.headers import GUARDED
from service.channels.browser.visitors import language_of
from service.channels.browser.words import IN_PAGE
from service.chat.pictures import InvitationPicture
from service.chat.translator import LANGUAGES, Translator
from service.games import GAMES, game_of
from service.intake import STORE_ERRORS
from service.store.store import Store
from service.table.model import Table

_FOLDER = "/browser/previews"
_ANY_GAME = "dicecup"
_PUBLIC = {**GUARDED, "Cross-Origin-Resource-Policy": "cross-origin", "Cache-Control": "max-age=86400"}


class Previews:
    def __init__(
        self, store: Store, url_for: Callable[[Request], str], may_try: Callable[[Request, str], bool]
    ) -> None:
        """`url_for` is our own address, and `may_try` counts a guess at a table's code."""
        self._store, self._url_for, self._may_try = store, url_for, may_try

    def routes(self) -> list[Route]:
        return [Route(_FOLDER + "/{language}/{game}.jpg", _image)]

    def tags(self, request: Request) -> str:
        """The page's `og:` tags: of the table that its link invites to, or else of dicecup."""
        try:
            table = self._invited_to(request)
            language = (table and self._openers_language(table)) or language_of(request)
        except STORE_ERRORS:
            table, language = None, language_of(request)
        name, tr = game_of(table).name if table else _ANY_GAME, Translator(language, CAPABILITIES)
        shown = _picture(tr, name)
        tags = {
            "type": "website",
            "title": tr.words("Come and play {game}", game=shown.title) if table else shown.title,
            "description": shown.pitch,
            "image": f"{self._url_for(request)}{_FOLDER}/{language}/{name}.jpg",
            "image:width": "1200",
            "image:height": "630",
        }
        lines = (f'<meta property="og:{key}" content="{html.escape(value)}">' for key, value in tags.items())
        return "\n  ".join(lines)

    def _invited_to(self, request: Request) -> Table | None:
        # A browser that follows a link shows no preview, and the page's script will look at the code itself.
        # This also keeps another site from spending its visitors' guesses.
        if request.headers.get("sec-fetch-site", "none") != "none":
            return None
        code = request.query_params.get("join", "").strip().upper()[:8]
        is_tried = code.isascii() and code.isalnum() and self._may_try(request, code)
        return self._store.directory.records().table(code) if is_tried else None

    def _openers_language(self, table: Table) -> str | None:
        """A preview is fetched by a server, which does not know what its readers speak."""
        opener = next(iter(table.players()), None)
        player = self._store.directory.records().player(opener) if opener else None
        language = (player.chosen_language or player.language) if player else None
        return language if language in LANGUAGES else None


def _picture(tr: Translator, name: str) -> InvitationPicture:
    if game := GAMES.get(name):
        return InvitationPicture(tr.words(game.title), tr.words(game.pitch), game.sample)
    return InvitationPicture(_ANY_GAME, tr.words(IN_PAGE["tagline"]), (2, 1))


def _image(request: Request) -> Response:
    """Its address holds no code, so fetching it tells nothing of any table."""
    language, name = request.path_params["language"], request.path_params["game"]
    if language not in LANGUAGES or name not in (*GAMES, _ANY_GAME):
        raise HTTPException(404)
    return Response(_jpeg(language, name), headers=_PUBLIC, media_type="image/jpeg")


@cache
def _jpeg(language: str, name: str) -> bytes:
    return pictures.draw(_picture(Translator(language, CAPABILITIES), name)).result()
