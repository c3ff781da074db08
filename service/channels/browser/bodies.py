"""Reading what the page sends."""

import asyncio
from typing import TypeVar

import msgspec
from starlette.exceptions import HTTPException
from starlette.requests import Request

BODY_WITHIN = 10.0
"""Seconds to wait for a request's body. By then the page has given up, and sends it again."""

_Body = TypeVar("_Body")


async def read_json(request: Request, kind: type[_Body]) -> _Body:
    # No form can send this type, and another site's script would have to ask first.
    if request.headers.get("content-type", "").partition(";")[0].strip().lower() != "application/json":
        raise HTTPException(415, "Send application/json.")
    try:
        return msgspec.json.decode(await asyncio.wait_for(request.body(), BODY_WITHIN), type=kind)
    except TimeoutError:
        raise HTTPException(408, "The rest of the request did not come.", {"Connection": "close"}) from None
    except (ValueError, RecursionError):
        raise HTTPException(400, "That is not what the page sends.") from None
