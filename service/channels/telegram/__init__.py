"""Telegram, on python-telegram-bot."""

TELEGRAM = "tg"
USERNAME_KEY = "telegram:username"
MEMO_NAMES = (
    "card:{chat}:{table}",
    "prompt:{chat}:{table}",
    "posts:{chat}",
    "cards:{chat}",
    "litter:{chat}",
    "panels:{chat}",
    "notices:{chat}:{table}",
)
