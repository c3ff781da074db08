"""One encrypted and signed request to a push service. Its libraries are large, so import it when needed."""

import asyncio
import re
import time
from urllib.parse import urlsplit

from py_vapid import Vapid  # type: ignore[import-untyped]
from pywebpush import WebPusher  # type: ignore[import-untyped]

from service.channels.browser.push_keys import new_private_key
from service.channels.connections import NO_ANSWER, Connections
from service.store.pushes import Pushes, Subscription

TIMEOUT = 10.0
_KEPT_FOR_DEVICE = 24 * 3600
"""How long the service holds a push for a device that is offline."""
_TOKEN_LASTS, _TOKEN_USED_FOR = 12 * 3600, 6 * 3600
"""Apple asks for a new token at most once an hour."""
_MOST_TOKENS = 100
_NO_CONTACT = "mailto:dicecup@example.org"
_PUBLIC_NAME = re.compile(
    r"(?:[a-z0-9-]+\.)+(?!(?:local|localhost|localdomain|lan|home|internal|intranet|private|corp|arpa|test"
    r"|invalid|example)$)[a-z][a-z0-9-]+"
)


def contact_for(public_url: str | None) -> str:
    """Our address, if it is a public name. Apple refuses any other contact."""
    public = urlsplit(public_url or "")
    name = (public.hostname or "").rstrip(".")
    return f"https://{name}" if public.scheme == "https" and _PUBLIC_NAME.fullmatch(name) else _NO_CONTACT


class PushClient:
    def __init__(self, pushes: Pushes, public_url: str | None) -> None:
        self._pushes, self._contact, self._connections = pushes, contact_for(public_url), Connections()
        self._tokens: dict[tuple[str, str], tuple[float, dict[str, str]]] = {}

    async def post(
        self, subscription: Subscription, origin: str, topic: str, payload: bytes
    ) -> tuple[int, str]:
        """Push, replacing the topic's waiting one. Returns the status (0 if none came) and Retry-After."""
        keys = {"p256dh": subscription.p256dh.rstrip("="), "auth": subscription.auth.rstrip("=")}
        body = WebPusher({"endpoint": subscription.endpoint, "keys": keys}).encode(payload)["body"]
        key = await asyncio.to_thread(self._pushes.key, new_private_key)
        headers = {
            **self._token(key, origin),
            "Content-Encoding": "aes128gcm",
            "TTL": str(_KEPT_FOR_DEVICE),
            "Urgency": "high",
            "Topic": topic.ljust(8, "_"),  # It must be base64, which comes in groups of four.
        }
        # pywebpush's own request would follow a redirect to any host.
        try:
            answer = await self._connections.request(
                "POST", subscription.endpoint, TIMEOUT, data=body, headers=headers
            )
        except (*NO_ANSWER, ValueError):
            return 0, ""
        return answer.status, answer.headers.get("Retry-After", "")

    def _token(self, key: str, origin: str) -> dict[str, str]:
        """The header by which that push service knows us."""
        now, (made_at, header) = time.time(), self._tokens.get((key, origin), (0.0, {}))
        if not 0 <= now - made_at < _TOKEN_USED_FOR:
            signer = Vapid.from_raw(key.encode())
            signer.conf = {"no-strict": True}  # Its pattern for contacts refuses some host names.
            header = signer.sign({"aud": origin, "sub": self._contact, "exp": int(now) + _TOKEN_LASTS})
            if len(self._tokens) >= _MOST_TOKENS:  # Visitors choose the origins.
                del self._tokens[next(iter(self._tokens))]
            self._tokens[key, origin] = now, header
        return header

    async def close(self) -> None:
        await self._connections.close()
