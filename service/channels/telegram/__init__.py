"""Telegram, on python-telegram-bot."""

TELEGRAM = "tg"
