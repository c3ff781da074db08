"""Inline and guest mode: a table on one message, in a chat that the bot is not in.

Telegram gives us the message's id, and never the chat's. So the message itself is the table's group, and
`chat_instance`, which comes with each tap, names the circle.

1. A query is answered with a lobby for each game (`offers.py`). Nothing is stored: the Join button holds
   `/new` with the game and the options.
2. Telegram's feedback counts as the sender's tap on it (`updates.py`). The first tap opens the table, and
   later ones join it. One result may be sent twice, and each message is then a table of its own.
3. From there on it is an ordinary table, whose cards are edits (`editing.py`). No upload is possible, so
   the result's picture is a link's preview (`results.py`).
"""

from urllib.parse import quote, unquote

from service.channels.telegram import INLINE, TELEGRAM


def inline_address(inline_message_id: str) -> str:
    return INLINE + quote(inline_message_id, safe="")


def message_id_of(address: str) -> str:
    return unquote(address.removeprefix(INLINE))


def circle_id(chat_instance: str) -> str:
    return f"{TELEGRAM}:chat.{quote(chat_instance, safe='')}"
