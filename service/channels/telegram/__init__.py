"""Telegram, on python-telegram-bot."""

TELEGRAM = "tg"
USERNAME_KEY = "telegram:username"
