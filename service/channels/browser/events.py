"""Messages as the page gets them."""

from typing import Literal

from msgspec import Struct

from service.channels.browser import wire
from service.chat.buttons import Keyboard
from service.chat.messages import Board, Bubble, Message, Panel, Post, Secret, TakeBack
from service.chat.text import Text
from service.store.feeds import Entry

Kind = Literal["talk", "private", "answer", "turn", "panel"]


class Line(Struct):
    number: int
    kind: Kind
    """Only talk is public. An answer is to something that I did, and a turn says that it is mine.
    A panel is shown on its feature's own screen."""
    table: str | None
    text: Text
    buttons: Keyboard
    speaker: str | None = None
    """Set on what a player said. The rest of the talk is the game's news."""
    is_alert: bool = False
    subject: str = ""
    """Names an alert among its table's, so that it can be taken back."""
    is_secret: bool = False
    """It may hold my dice, or a claim that I may hear only once."""
    is_prompt: bool = False
    """The board says the same."""
    qr: str | None = None
    """A path to show as a QR code."""
    bubble: Bubble | None = None


class Drawing(Struct):
    number: int
    board: Board


class Profile(Struct):
    name: str
    language: str | None
    zone: str | None
    """Like the language, only if it was chosen by command."""
    is_muted: bool = False
    """They have turned all talk off."""


class Update(Struct):
    now: float
    """Deadlines are counted down by our clock, not by the device's."""
    is_whole: bool = False
    """The page must drop what it has."""
    is_stalled: bool = False
    """No worker is running. That time is given back, so no deadline holds."""
    lines: list[Line] = []
    boards: list[Drawing] = []
    profile: Profile | None = None
    taken_back: list[tuple[str | None, str]] = []
    """The table and the subject of each earlier line that the page must drop."""
    wants_receipt: bool = False
    """A page in view must say so at once, or its player is rung in another way."""

    def add(self, entry: Entry) -> None:
        number, message = entry
        self.wants_receipt |= message.ring is not None
        if message.subject:
            self.taken_back.append(gone := (message.table, message.subject))
            self.lines = [line for line in self.lines if (line.table, line.subject) != gone]
        if isinstance(message, Board):
            self.boards.append(Drawing(number, message))
        elif not isinstance(message, TakeBack):
            line = Line(number, _kind(message), message.table, message.text, message.buttons)
            line.is_alert, line.subject = message.is_alert, message.subject
            if isinstance(message, Post):
                line.speaker, line.bubble, line.qr = message.speaker, message.bubble, message.qr
            elif isinstance(message, Secret):
                line.is_secret, line.is_prompt = True, message.is_prompt
            self.lines.append(line)

    def as_event(self) -> bytes:
        return b"data: %b\n\n" % wire.encode(self)


def _kind(message: Message) -> Kind:
    if isinstance(message, Panel):
        return "panel"
    if message.is_notice or message.is_nudge:
        return "turn"
    if message.is_alert:
        return "private"
    if isinstance(message, Secret):
        return "private" if message.silent else "answer"
    return "talk" if message.table else "answer"
