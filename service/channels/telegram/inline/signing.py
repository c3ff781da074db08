"""The names of results' pictures, which we hand to Telegram without storing them, and must know again."""

import hmac
from base64 import urlsafe_b64encode

RESULTS = "/telegram/results"


def picture_name(secret: str, code: str, stamp: str, language: str) -> str:
    """The picture shows names, so a table's code alone must not lead to it."""
    body = f"{code}.{stamp}.{language}"
    return f"{body}.{_signature(secret, body)}.jpg"


def read_picture_name(secret: str, name: str) -> list[str] | None:
    """The code, the stamp and the language, or None if we did not make that name."""
    body, _, given = name.removesuffix(".jpg").rpartition(".")
    is_ours = hmac.compare_digest(given.encode(errors="replace"), _signature(secret, body).encode())
    return body.split(".") if is_ours else None


def _signature(secret: str, body: str) -> str:
    digest = hmac.digest(secret.encode(), f"picture {body}".encode(errors="replace"), "sha256")
    return urlsafe_b64encode(digest).decode()[:22]
