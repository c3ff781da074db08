"""Play in a browser: inputs by POST, messages by server-sent events, and the page that draws them."""
