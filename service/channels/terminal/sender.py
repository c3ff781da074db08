"""Printing a player's messages."""

import threading

from rich.console import Console
from rich.text import Text as RichText

from service.channels.sending import NEEDLESS, SENT, Outcome, Sender
from service.chat.messages import Board, Message, NewButtons, Secret, TakeBack

_STYLES = {"bold": "bold", "mention": "bold", "code": "cyan"}


class TerminalSender(Sender):
    def __init__(self, console: Console) -> None:
        self._console = console
        self.board: Board | None = None
        """The table as it was last drawn."""
        self.held: list[str] | None = None
        """While this is a list, messages go there instead of the screen."""
        self._asked_turn: int | None = None
        self._postponed: list[RichText] = []
        """Other cups move on while the player thinks. Their news must not bury the prompt."""
        self._lock = threading.Lock()

    async def send(self, message: Message) -> Outcome:
        if isinstance(message, NewButtons | TakeBack):
            return NEEDLESS
        with self._lock:
            if isinstance(message, Board):
                if not (message.is_my_turn and message.turn == self._asked_turn):
                    self._catch_up()
                self.board = message
            elif self.held is not None:
                self.held.append(_styled(message).plain)
            elif self._asked_turn is not None and message.table and not isinstance(message, Secret):
                self._postponed.append(_styled(message))
            else:
                self._catch_up()
                if isinstance(message, Secret):
                    self._asked_turn = message.turn
                    if message.is_prompt:
                        self._console.print()
                self._console.print(_styled(message), soft_wrap=True)
        return SENT

    def catch_up(self) -> None:
        """The player has answered the prompt."""
        with self._lock:
            self._catch_up()

    def _catch_up(self) -> None:
        for text in self._postponed:
            self._console.print(text, soft_wrap=True)
        self._asked_turn, self._postponed = None, []


def _styled(message: Message) -> RichText:
    text = RichText()
    for piece in message.text:
        shown, style = (piece, "") if isinstance(piece, str) else (piece.text, _STYLES.get(piece.style, ""))
        text.append("".join(char for char in shown if char.isprintable() or char == "\n"), style)
    return text
