"""One encrypted and signed request to a push service. Its libraries are large, so import it when needed."""

import time
from urllib.parse import urlsplit

import aiohttp
from py_vapid import Vapid  # type: ignore[import-untyped]
from pywebpush import WebPusher  # type: ignore[import-untyped]

from service.channels.browser.push_keys import new_private_key
from service.store.pushes import Pushes, Subscription

TIMEOUT = 10.0
_KEPT_FOR_DEVICE = 24 * 3600
"""How long the service holds a push for a device that is offline."""
_SIGNATURE_LASTS = 12 * 3600
_NO_CONTACT = "mailto:dicecup@example.org"


class PushClient:
    def __init__(self, pushes: Pushes, public_url: str | None) -> None:
        self._pushes, public = pushes, urlsplit(public_url or "")
        # Apple refuses a contact on localhost.
        self._contact = f"https://{public.hostname}" if public.scheme == "https" else _NO_CONTACT
        self._session = aiohttp.ClientSession(cookie_jar=aiohttp.DummyCookieJar())

    async def post(
        self, subscription: Subscription, origin: str, topic: str, payload: bytes
    ) -> tuple[int, str]:
        """Push, replacing the topic's waiting one. Returns the status (0 if none came) and Retry-After."""
        keys = {"p256dh": subscription.p256dh.rstrip("="), "auth": subscription.auth.rstrip("=")}
        body = WebPusher({"endpoint": subscription.endpoint, "keys": keys}).encode(payload)["body"]
        signer = Vapid.from_raw(self._pushes.key(new_private_key).encode())
        signer.conf = {"no-strict": True}  # Its pattern for contacts refuses some host names.
        claims = {"aud": origin, "sub": self._contact, "exp": int(time.time()) + _SIGNATURE_LASTS}
        headers = {
            **signer.sign(claims),
            "Content-Encoding": "aes128gcm",
            "TTL": str(_KEPT_FOR_DEVICE),
            "Urgency": "high",
            "Topic": topic.ljust(8, "_"),  # It must be base64, which comes in groups of four.
        }
        # pywebpush's own request would follow a redirect to any host.
        try:
            async with self._session.post(
                subscription.endpoint,
                data=body,
                headers=headers,
                allow_redirects=False,
                timeout=aiohttp.ClientTimeout(TIMEOUT),
            ) as response:
                return response.status, response.headers.get("Retry-After", "")
        except (aiohttp.ClientError, TimeoutError, ValueError):
            return 0, ""

    async def close(self) -> None:
        await self._session.close()
