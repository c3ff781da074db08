"""Who a request comes from, and whether it comes from our own page."""

import hashlib
import re
import secrets
from urllib.parse import urlsplit

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response

from service.channels.browser import BROWSER, CAPABILITIES
from service.channels.guessing import network_of, read_ip
from service.chat.addresses import address
from service.chat.translator import ENGLISH, Translator, supported_language
from service.config import Settings
from service.config.values import is_loopback

COOKIE = "dicecup"
_COOKIE_KEPT = 400 * 24 * 3600
"""The longest that browsers allow. Every visit renews it."""
_TOKEN = re.compile(r"[A-Za-z0-9_-]{43}")
_HOST = re.compile(r"(\[[0-9a-f:.]{2,45}\]|[a-z0-9._-]{1,255})(?::[0-9]{1,5})?")
_LANGUAGE = re.compile(r"\s*([A-Za-z-]+)\s*+(?:;\s*q=([01](?:\.[0-9]{0,3})?))?\s*")
_LONGEST_HEADERS = 32 * 1024
# By their signs in User-Agent. The first counts, as each also claims to be those after it.
_BROWSERS = {
    "Edg": "Edge",
    "SamsungBrowser": "Samsung Internet",
    "Firefox": "Firefox",
    "FxiOS": "Firefox",
    "CriOS": "Chrome",
    "Chrome": "Chrome",
    "Safari": "Safari",
}
_SYSTEMS = {name: name for name in ("iPhone", "iPad", "Android", "Windows", "Mac", "Linux")}


def browser_id(secret: str) -> str:
    """What stands in a browser's address for its cookie, or for the account that opened a Mini App."""
    return hashlib.sha256(secret.encode()).hexdigest()[:32]


def language_of(request: Request) -> str:
    """The best-liked language in Accept-Language that has a catalogue."""
    wishes = filter(None, map(_LANGUAGE.fullmatch, request.headers.get("accept-language", "").split(",")))
    ranked = sorted(((float(wish[2] or 1), wish[1]) for wish in wishes), key=lambda wish: -wish[0])
    return next(filter(None, (supported_language(tag) for weight, tag in ranked if weight)), ENGLISH)


def kind_of(request: Request) -> str:
    """The browser and its system, as in `Safari, iPhone`. No word of the request's own is passed on."""
    agent = request.headers.get("user-agent", "")
    found = (
        next((name for sign, name in each.items() if sign in agent), "") for each in (_BROWSERS, _SYSTEMS)
    )
    return ", ".join(filter(None, found))


def translator_for(request: Request) -> Translator:
    return Translator(language_of(request), CAPABILITIES)


def own_host(request: Request) -> str:
    """The name and port by which the visitor calls us; empty if they make no sense."""
    found = _HOST.fullmatch(request.headers.get("host", "").lower())
    return found[0] if found and (not found[1].startswith("[") or read_ip(found[1][1:-1])) else ""


class Visitors:
    def __init__(self, settings: Settings, listening_on: str) -> None:
        self._settings = settings
        self._is_local, self._public = is_loopback(listening_on), urlsplit(settings.public_url or "")

    def check_headers(self, request: Request) -> None:
        # Stricter than the web server's own limit, as several headers are parsed here.
        if sum(len(name) + len(value) for name, value in request.headers.raw) > _LONGEST_HEADERS:
            raise HTTPException(431, f"The headers are longer than {_LONGEST_HEADERS} bytes.")
        # Against DNS rebinding: a foreign site can point its own name at this machine, but not change it.
        name = _host_name(request)
        if is_loopback(name) or name == self._public.hostname:
            return
        if self._is_local:
            raise HTTPException(421, "Open this page as localhost, or set PUBLIC_URL to this address.")
        # Any IP address will do: it cannot be rebound, and the machine may be given another.
        if self._settings.lan_urls and not read_ip(name):
            raise HTTPException(421, "Open this page at the address that dicecup printed when it started.")

    def check_origin(self, request: Request) -> None:
        self.check_headers(request)
        host = request.headers.get("host", "")
        ours = {f"http://{host}", f"https://{host}", f"{self._public.scheme}://{self._public.netloc}"}
        origin, site = request.headers.get("origin"), request.headers.get("sec-fetch-site", "same-origin")
        if site != "same-origin" or (origin is not None and origin not in ours):
            raise HTTPException(403, "Requests from other sites are refused.")

    def wants_https(self, request: Request) -> bool:
        """Whether to redirect to HTTPS. Heroku also answers plain HTTP, where the cookie would be lost."""
        return self._is_secure(request) and request.headers.get("x-forwarded-proto") == "http"

    def player(self, request: Request) -> str | None:
        """The visitor's address, if they have a cookie. It is a hash, so no store or log holds the cookie."""
        token = self._token(request)
        return token and address(BROWSER, browser_id(token))

    def set_cookie(self, request: Request, response: Response) -> None:
        # Not Strict: a join link tapped in a chat would then arrive without it, and replace it.
        response.set_cookie(
            COOKIE,
            self._token(request) or secrets.token_urlsafe(32),
            max_age=_COOKIE_KEPT,
            secure=self._is_secure(request),
            httponly=True,
            samesite="lax",
        )

    def network(self, request: Request) -> str:
        return network_of(request, self._settings)

    def _token(self, request: Request) -> str | None:
        token = request.cookies.get(COOKIE, "")
        return token if _TOKEN.fullmatch(token) else None

    def _is_secure(self, request: Request) -> bool:
        return self._public.scheme == "https" and _host_name(request) == self._public.hostname


def _host_name(request: Request) -> str:
    found = _HOST.fullmatch(request.headers.get("host", "").lower())
    return found[1].strip("[]") if found else ""
