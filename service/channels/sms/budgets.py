"""The daily cap on texts, and its shares, which keep strangers from spending what friends' games need."""

from typing import NamedTuple

from service.app.records import Player
from service.app.storage import Records
from service.chat.messages import Message


class Budget(NamedTuple):
    key: str
    segments: int
    name: str
    """For the host."""


NO_SEAT = "no-seat"


def budgets_for(
    message: Message, reader: Player | None, hashed: str, records: Records, cap: int
) -> list[Budget]:
    """All that a text is charged to. `hashed` stands for the reader's number."""

    def share(key: str, parts: int, name: str) -> Budget:
        # Two segments at least, or one long text could wait for ever.
        return Budget(key, max(2, cap // parts), f"{name} of DICECUP_SMS_DAILY_CAP")

    company = _company(reader, message, records) if reader else 0
    return [
        *([share(NO_SEAT, 10, "the seatless senders' tenth")] if company == 0 else []),
        Budget("all", cap, "DICECUP_SMS_DAILY_CAP"),
        *([share("alone", 2, "the lone players' half")] if company <= 1 else []),
        share(hashed, 5, "one number's fifth"),
    ]


def _company(reader: Player, message: Message, records: Records) -> int:
    """The most people at any table where the reader sits, themselves included. 0 if they have no seat.

    A text about a table, such as a result or an invitation, also counts the tables that they have finished.
    """
    past = [code for code in reader.past_tables if code == message.table] or reader.past_tables[-1:]
    tables = filter(None, map(records.table, [*reader.tables, *(past if message.table else ())]))
    people = ({seat.player for seat in table.all_seats() if seat.player} for table in tables)
    return max((len(each) for each in people if reader.id in each), default=0)
