"""Play in a browser: inputs by POST, messages by server-sent events, and the page that draws them."""

from service.chat.capabilities import Capabilities

BROWSER = "web"
PUSH = "push"
"""The lane, and the prefix, of what goes to a browser by Web Push."""
MINI_APP = "/app"
CAPABILITIES = Capabilities(buttons=True, draws_board=True, draws_lobby=True)
