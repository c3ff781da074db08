"""What `dicecup doctor` asks of the page's event stream."""

import secrets

from service.channels.browser.visitors import COOKIE
from service.channels.connections import NO_ANSWER, Connections
from service.channels.host_tools import Finding

FIRST_EVENT_WITHIN = 10.0


async def stream_finding(public_url: str) -> Finding:
    """Opens a stream as a new page does. Its first event is sent at once, and it never ends by itself."""
    url, connections = f"{public_url}/browser/events", Connections()
    cookie = {"Cookie": f"{COOKIE}={secrets.token_urlsafe(32)}"}
    try:
        async with connections.open("GET", f"{url}?hidden", FIRST_EVENT_WITHIN, headers=cookie) as response:
            if response.status == 200 and (await response.content.readuntil(b"\n\n")).startswith(b"data:"):
                return Finding("ok", "stream", "Events reach the page as they are sent.")
            advice = "Check the proxy, and restart dicecup if DICECUP_BROWSER has changed."
            return Finding("FAIL", "stream", f"{url} answers {response.status}, with no event. {advice}")
    except NO_ANSWER:
        advice = "Turn the proxy's buffering off, or take a tunnel that carries server-sent events."
        return Finding("FAIL", "stream", f"{url} is held back, so the page shows nothing. {advice}")
    finally:
        await connections.close()
