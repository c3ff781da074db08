"""The names of results' pictures, which we hand to Telegram without storing them, and must know again."""

import hmac
from base64 import urlsafe_b64encode

RESULTS = "/telegram/results"


def _signature(secret: str, text: str, length: int) -> str:
    digest = hmac.digest(secret.encode(), text.encode(errors="replace"), "sha256")
    return urlsafe_b64encode(digest).decode()[:length]


def _is_signature(given: str, secret: str, text: str, length: int) -> bool:
    return hmac.compare_digest(given.encode(errors="replace"), _signature(secret, text, length).encode())


def picture_name(secret: str, code: str, stamp: str, language: str) -> str:
    """The picture shows names, so a table's code alone must not lead to it."""
    body = f"{code}.{stamp}.{language}"
    return f"{body}.{_signature(secret, f'picture {body}', 22)}.jpg"


def read_picture_name(secret: str, name: str) -> list[str] | None:
    """The code, the stamp and the language, or None if we did not make that name."""
    body, _, given = name.removesuffix(".jpg").rpartition(".")
    return body.split(".") if _is_signature(given, secret, f"picture {body}", 22) else None
