"""The page's files. Their addresses hold a hash of them all, so a browser keeps them until one changes."""

import hashlib
from collections.abc import Iterator
from functools import cache
from importlib.resources import files
from importlib.resources.abc import Traversable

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
_STYLE_SHEETS = "base frame dice home screens table seats reveal controls cups talk today".split()  # noqa: SIM905
"""The files in `styles/`. They are sent as one, `all.css`, in this order."""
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
        Route(f"{_FOLDER}/{{path:path}}", _file, middleware=COMPRESSED),
        # A service worker may act only for the pages at and below its own path.
        Route(f"/{_SERVICE_WORKER}", _file),
    ]


def folder() -> str:
    return f"{_FOLDER}/{_version()}"


def modules() -> list[str]:
    return [name for name in _contents() if name.endswith(".js") and name != _SERVICE_WORKER]


async def _file(request: Request) -> Response:
    """The file at a path in `static/`, which may have any version's hash before it."""
    path = request.path_params.get("path", _SERVICE_WORKER)
    version, name = ("", path) if path in _contents() else path.partition("/")[::2]
    if name not in _contents():
        raise HTTPException(404)
    # During an upgrade, a page may ask one process for the files of another's version.
    is_lasting = version == _version()
    headers = {**GUARDED, "Cache-Control": "max-age=31536000, immutable" if is_lasting else "no-cache"}
    return Response(_contents()[name], headers=headers, media_type=_type_of(name))


def _type_of(name: str) -> str | None:
    return _TYPES.get(name.rpartition(".")[2])


@cache
def _contents() -> dict[str, bytes]:
    """Every file that is served, by its path in `static/`."""
    found = dict(_read_folder(files(__package__) / "static"))
    return found | {"all.css": b"\n".join(found[f"styles/{name}.css"] for name in _STYLE_SHEETS)}


def _read_folder(folder: Traversable, prefix: str = "") -> Iterator[tuple[str, bytes]]:
    for each in sorted(folder.iterdir(), key=lambda each: each.name):
        if each.is_dir():
            yield from _read_folder(each, f"{prefix}{each.name}/")
        elif _type_of(each.name) and not each.name.startswith("."):
            yield prefix + each.name, each.read_bytes()


@cache
def _version() -> str:
    return hashlib.sha256(b"\0".join(_contents().values())).hexdigest()[:12]
