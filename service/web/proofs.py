"""A finished game's proof, for anyone who has its code. It names nobody."""

import re

import msgspec
from starlette.exceptions import HTTPException
from starlette.responses import Response

from service.channels.guessing import may_guess
from service.store.codec import NewerFormat
from service.store.store import Store
from service.table.history import is_disclosed, proof_of

_CODE = re.compile(r"[A-Za-z2-9]{4,6}")
# A code is used again once its table has gone, so no answer may be kept.
_HEADERS = {"Cache-Control": "no-store", "X-Content-Type-Options": "nosniff"}


def proof_response(store: Store, code: str, network: str | None) -> Response:
    """The try counts against `network`, unless that is None."""
    records = store.directory.records()
    try:
        table = records.table(code.upper()) if _CODE.fullmatch(code) else None
    except NewerFormat:
        raise HTTPException(503, "A newer version of dicecup keeps this table. Try again.") from None
    if network and not may_guess(store, network, is_right=table is not None and is_disclosed(table)):
        raise HTTPException(429, "That was too many wrong codes. Try again in an hour.", _HEADERS)
    if table is None or not is_disclosed(table):
        # One answer for every reason, or it would tell a stranger which codes are in play.
        raise HTTPException(404, "There is no proof: only a finished game has one, unless sealed.", _HEADERS)
    proof = proof_of(table, records.history(table.code))
    return Response(msgspec.json.encode(proof), headers=_HEADERS, media_type="application/json")
