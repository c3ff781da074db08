"""Telegram, on python-telegram-bot."""

TELEGRAM = "tg"
USERNAME_KEY = "telegram:username"
HAS_INLINE_KEY = "telegram:has-inline"
INLINE = f"{TELEGRAM}:inline."
"""How the address of an inline message begins. Such a message is a group that can only be edited."""
MEMO_NAMES = (
    "card:{chat}:{table}",
    "prompt:{chat}:{table}",
    "posts:{chat}",
    "cards:{chat}",
    "litter:{chat}",
    "panels:{chat}",
    "notices:{chat}:{table}",
)


def is_group(chat: str) -> bool:
    return chat.startswith((f"{TELEGRAM}:-", INLINE))
