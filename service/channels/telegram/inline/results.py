"""A finished game's picture, for Telegram to fetch as the preview of a link."""

from random import Random

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from service import pictures
from service.app.context import Context
from service.channels.telegram import TELEGRAM
from service.channels.telegram.inline import signing
from service.channels.telegram.inline.limit import MinuteLimit
from service.chat.deployment import Deployment
from service.chat.translator import Translator
from service.chat.view_context import ViewContext
from service.chat.views.result_picture import result_picture
from service.features import FEATURES
from service.intake import STORE_ERRORS
from service.store.store import Store

FETCHES_A_MINUTE = 10
"""Of one picture."""
# No cache may keep a name that its player has since had erased.
_HEADERS = {"Cache-Control": "no-store", "X-Content-Type-Options": "nosniff", "X-Robots-Tag": "noindex"}


class Results:
    def __init__(self, store: Store, deployment: Deployment, secret: str) -> None:
        self._store, self._deployment, self._secret = store, deployment, secret
        self._limit = MinuteLimit(FETCHES_A_MINUTE, store.clock)

    def route(self) -> Route:
        return Route(signing.RESULTS + "/{name}", self._picture)

    def _picture(self, request: Request) -> Response:
        if (named := signing.read_picture_name(self._secret, request.path_params["name"])) is None:
            raise HTTPException(404)
        code, stamp, language = named
        if not self._limit.allows(code):
            raise HTTPException(429)
        deployment, records, now = self._deployment, self._store.directory.records(), self._store.clock()
        try:
            if (table := records.table(code)) is None or table.stamp != stamp:
                raise HTTPException(404)
            story = Context(records, deployment, FEATURES, Random(), now).story(table)
            tr = Translator(language, deployment.channels[TELEGRAM].capabilities)
            picture = result_picture(ViewContext(table, tr, now, deployment, records.read_state(code)), story)
        except STORE_ERRORS:
            raise HTTPException(503) from None
        if picture is None:
            raise HTTPException(404)
        return Response(pictures.draw(picture).result(), headers=_HEADERS, media_type="image/jpeg")
