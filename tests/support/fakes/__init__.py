"""Strict stand-ins for Telegram and Twilio, served on loopback to the real client libraries."""
