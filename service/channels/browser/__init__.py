"""Play in a browser: inputs by POST, messages by server-sent events, and the page that draws them."""

from service.chat.capabilities import Capabilities

BROWSER = "web"
MINI_APP = "/app"
CAPABILITIES = Capabilities(buttons=True, draws_board=True, draws_lobby=True)
