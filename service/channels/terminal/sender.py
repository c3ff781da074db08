"""Printing a player's messages."""

from rich.console import Console
from rich.text import Text as RichText

from service.channels.sending import SENT, Outcome, Sender
from service.chat.messages import Board, Message, Secret

_STYLES = {"bold": "bold", "mention": "bold", "code": "cyan"}


class TerminalSender(Sender):
    def __init__(self, console: Console) -> None:
        self._console = console
        self.board: Board | None = None
        """The table as it was last drawn."""
        self.held: list[str] | None = None
        """While this is a list, messages go there instead of the screen."""

    async def send(self, message: Message) -> Outcome:
        if isinstance(message, Board):
            self.board = message
            return SENT
        text = RichText()
        for piece in message.text:
            shown, style = (
                (piece, "") if isinstance(piece, str) else (piece.text, _STYLES.get(piece.style, ""))
            )
            text.append("".join(char for char in shown if char.isprintable() or char == "\n"), style)
        if self.held is not None:
            self.held.append(text.plain)
            return SENT
        if isinstance(message, Secret) and message.is_notice:
            self._console.print()
        self._console.print(text, soft_wrap=True)
        return SENT
