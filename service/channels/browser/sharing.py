"""The address at which others find the page, and QR codes of it."""

import io
import re

from msgspec import Struct
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from service.channels.browser import wire
from service.channels.browser.headers import PRIVATE
from service.channels.browser.sign_in import SignIn
from service.channels.browser.visitors import own_host, translator_for
from service.chat.translator import Translator
from service.config import Settings
from service.config.values import is_local_url

_PATH = re.compile(r"/(?:[?#][\w=&#/-]{0,80})?", re.ASCII)


class OwnAddress(Struct):
    url: str
    """Where others find this page."""
    warning: str | None
    """Set if they cannot."""


def local_only_warning(tr: Translator, url: str) -> str | None:
    if not is_local_url(url):
        return None
    return tr.words(
        "This link works only on the computer that runs dicecup. To invite others, start dicecup with "
        "--lan for this network, or set PUBLIC_URL for the internet."
    )


def qr_in_text(url: str) -> str:
    """The address as a QR code, for a terminal with a dark background."""
    import segno

    drawn = io.StringIO()
    segno.make_qr(url).terminal(drawn, border=2, compact=True)
    return drawn.getvalue().rstrip("\n")


class SharingRoutes:
    def __init__(self, settings: Settings, host: str, sign_in: SignIn) -> None:
        self._sign_in, self._own_url = sign_in, settings.url(host)
        self._is_known = bool(settings.public_url or settings.lan_urls)

    def routes(self) -> list[Route]:
        return [Route("/browser/address", self._address), Route("/browser/qr", self._qr)]

    def _address(self, request: Request) -> Response:
        url = self._url(request)
        warning = local_only_warning(translator_for(request), url)
        return wire.response(OwnAddress(url, warning))

    def _qr(self, request: Request) -> Response:
        url, path = self._url(request), request.headers.get("x-path", "")
        if not _PATH.fullmatch(path):
            raise HTTPException(400, "Only this page's own addresses are drawn, such as /?join=K7QM.")
        import segno

        drawn = io.BytesIO()
        segno.make_qr(url + path, error="m").save(drawn, kind="svg", scale=6, light="#fff")
        return Response(drawn.getvalue(), headers=PRIVATE, media_type="image/svg+xml")

    def _url(self, request: Request) -> str:
        self._sign_in.caller(request)
        return self.url_for(request)

    def url_for(self, request: Request) -> str:
        """Our address for sharing. If the host has set none, it is the one that this visitor used."""
        if self._is_known or not (host := own_host(request)):
            return self._own_url
        return f"{'https' if request.headers.get('x-forwarded-proto') == 'https' else 'http'}://{host}"
