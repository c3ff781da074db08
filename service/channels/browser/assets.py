"""The page's files. It names them under a hash of them all, so a browser may keep them until one changes."""

import hashlib
from functools import cache
from importlib.resources import files

from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.middleware.gzip import GZipMiddleware
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from service.channels.browser.headers import GUARDED

COMPRESSED = [Middleware(GZipMiddleware, compresslevel=6)]
_FOLDER = "/browser/static"
_SERVICE_WORKER = "service-worker.js"
_STYLE_SHEETS = "base frame dice home screens table seats reveal controls cups talk".split()  # noqa: SIM905
"""Sent as one, `all.css`, in this order."""
# The system's own list of types may be wrong, and a module of the wrong type is not run.
_TYPES = {
    "js": "text/javascript",
    "css": "text/css",
    "json": "application/json",
    "png": "image/png",
    "svg": "image/svg+xml",
}


def routes() -> list[Route]:
    return [
        Route(f"{_FOLDER}/{{version}}/{{name}}", _file, middleware=COMPRESSED),
        Route(f"{_FOLDER}/{{name}}", _file, middleware=COMPRESSED),
        # A service worker may act only for the pages at and below its own path.
        Route(f"/{_SERVICE_WORKER}", _file),
    ]


def folder() -> str:
    return f"{_FOLDER}/{_version()}"


def modules() -> list[str]:
    return [name for name in _contents() if name.endswith(".js") and name != _SERVICE_WORKER]


async def _file(request: Request) -> Response:
    name = request.path_params.get("name", _SERVICE_WORKER)
    if name not in _contents():
        raise HTTPException(404)
    # During an upgrade, a page may ask one process for the files of another's version.
    is_lasting = request.path_params.get("version") == _version()
    headers = {**GUARDED, "Cache-Control": "max-age=31536000, immutable" if is_lasting else "no-cache"}
    return Response(_contents()[name], headers=headers, media_type=_type_of(name))


def _type_of(name: str) -> str | None:
    return _TYPES.get(name.rpartition(".")[2])


@cache
def _contents() -> dict[str, bytes]:
    static = sorted((files(__package__) / "static").iterdir(), key=lambda each: each.name)
    found = {each.name: each.read_bytes() for each in static if _type_of(each.name) and each.name[0] != "."}
    return found | {"all.css": b"\n".join(found[f"{name}.css"] for name in _STYLE_SHEETS)}


@cache
def _version() -> str:
    return hashlib.sha256(b"\0".join(_contents().values())).hexdigest()[:12]
