"""What has come of the work on one inbox, besides changed records. The store commits it all at once."""

from msgspec import Struct

from service.app.inputs import Envelope, Withdrawal
from service.chat.messages import Message
from service.table.events import News
from service.table.history import Entry


class LogEntry(Struct, frozen=True, omit_defaults=True):
    """One step in a table's life. It holds only what the whole table has seen."""

    input: str
    at: float
    moves: int = 0
    news: list[News] = []
    refused: str | None = None


class Effects(Struct):
    messages: list[Message] = []
    forwards: list[tuple[str, Envelope]] = []
    """Inputs for tables' inboxes, by code."""
    log: list[tuple[str, LogEntry]] = []
    history: list[tuple[str, Entry]] = []
    withdrawals: list[tuple[Withdrawal, bool]] = []
    """Each with whether it stands, or was taken back."""
    next_timer: float | None = None
    """After a timer has fired: when it is due again, if ever."""
