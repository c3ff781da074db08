"""`GET /whoami`, by which `dicecup doctor` learns where PUBLIC_URL leads, and what a proxy passes on."""

import msgspec
from starlette.requests import Request
from starlette.responses import Response

from service.channels.guessing import visitor_ip
from service.wiring import Service

WHOAMI = "/whoami"


class Seen(msgspec.Struct):
    store: str
    """The store's name of the moment, which tells this dicecup from any other, and from a copy of it."""
    host: str
    """The Host header, as it arrived."""
    visitor: str
    """The address by which the request would be limited."""


def whoami_response(service: Service, request: Request) -> Response:
    visitor = visitor_ip(request, service.settings)
    seen = Seen(service.store.heartbeat.name_store(), request.headers.get("host", ""), str(visitor or ""))
    return Response(msgspec.json.encode(seen), 200, {"Cache-Control": "no-store"}, "application/json")
