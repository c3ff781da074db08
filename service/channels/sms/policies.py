"""`/privacy` and `/terms`, which US carriers ask for when a number is registered."""

from html import escape
from pathlib import Path

from starlette.requests import Request
from starlette.responses import HTMLResponse, PlainTextResponse, RedirectResponse, Response
from starlette.routing import Route

from service.app.records import CIRCLE_KEPT, STRANGER_KEPT
from service.channels.sms.settings import SmsSettings
from service.features import FEATURES
from service.table.clocks import FINISHED_KEPT, IDLE_TABLE
from service.table.options import DAY

_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; style-src 'unsafe-inline'; img-src data:; sandbox",
    "X-Content-Type-Options": "nosniff",
}
_PAGE = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>dicecup: {title}</title>
<style>
:root {{ color-scheme: light dark }}
body {{ font: 1rem/1.5 system-ui, sans-serif; max-width: 36rem; margin: auto; padding: 1rem }}
</style>
<h1>{title}</h1>
<p>dicecup is a dice game that you can play by text message with {number}.{operator}</p>
{sections}
<p><a href="privacy">Privacy policy</a> · <a href="terms">Terms</a></p>
</html>
"""
_PRIVACY = {
    "What is stored": "Your phone number, the name that you give, your settings such as language and time "
    "zone, your moves, guesses and results, also in the daily bluff, what you say at a table, forfeits that "
    "you set, owe or win, and counts of how often you bluff. They are used only to run the game.",
    "Who sees it": "Other players, and any chat that you play in, see your name, moves, guesses, results, "
    "talk, forfeits and bluffing counts, but never your number. Whoever runs this service can read all of "
    "it. Texts pass through Twilio and your carrier, which keep their own records. Your number and your "
    "consent to texts are not sold, or shared with anyone for marketing.",
    "For how long": f"A game is deleted {max(FINISHED_KEPT, IDLE_TABLE) / DAY:.0f} days after it ends or "
    f"goes idle, with its guesses, and bluffing counts {CIRCLE_KEPT / DAY:.0f} days after your last game. "
    f"{' '.join(each.retention for each in FEATURES if each.retention)} Apart from that, if you have "
    f"no games or settings, you are deleted after {STRANGER_KEPT / DAY:.0f} days. Otherwise your number, "
    "name, settings and results stay until you erase them.",
    "Erasing it": "Text FORGET. Messages that were already sent stay, and so do earlier backups. A coded "
    "form of your number is kept so that an opt-out or an erasure is never undone, and the number itself "
    "if it has been blocked.",
    "Stopping texts": "Text STOP at any time.",
}
_TERMS = {
    "Agreeing to texts": "You agree to get the game's texts by texting this number first. It never texts "
    "a number that has not texted it.",
    "What you get": "Your turns, reminders, results, invitations from people you play with, and answers "
    "to your texts. There are no advertisements. Message frequency varies with how much you play.",
    "Cost": "The game is free, and handles no money. Message and data rates may apply.",
    "Stopping, and help": "Text STOP to end all texts, and START to get them again. Text HELP for help, "
    "or COMMANDS for what you can send.",
    "No guarantee": "Texts can be late or lost, and carriers are not liable for that. Whoever runs this "
    "service may block a player or close it at any time.",
}


def policy_routes(settings: SmsSettings) -> list[Route]:
    return [
        _route("/privacy", settings.privacy_page, _page("Privacy policy", _PRIVACY, settings)),
        _route("/terms", settings.terms_page, _page("Terms", _TERMS, settings)),
    ]


def _page(title: str, sections: dict[str, str], settings: SmsSettings) -> str:
    return _PAGE.format(
        title=title,
        number=settings.twilio_from_number,
        operator=f" This service is run by {escape(settings.operator.rstrip('.'))}."
        if settings.operator
        else "",
        sections="\n".join(f"<p><b>{heading}.</b> {text}</p>" for heading, text in sections.items()),
    )


def _route(path: str, replacement: str | Path | None, ours: str) -> Route:
    """The host's `replacement` is an address to redirect to, or a file, which is read once."""
    content = replacement.read_bytes() if isinstance(replacement, Path) else ours
    is_text = isinstance(replacement, Path) and replacement.suffix.lower() not in (".html", ".htm")

    async def answer(_: Request) -> Response:
        if isinstance(replacement, str):
            return RedirectResponse(replacement)
        return (PlainTextResponse if is_text else HTMLResponse)(content, headers=_HEADERS)

    return Route(path, answer)
