"""What a table plays for, and what is owed once it is over."""

from service.app.records import Record
from service.chat.read_state import TableState
from service.table.options import DAY

OWED_FOR = 100 * DAY
"""A debt that nobody settles lapses after this long."""


class Stake(TableState):
    """A table's forfeit. It lasts only while its author has a seat there."""

    kind = "forfeit"

    words: str
    """As typed, or a key of `PRESETS`."""
    uid: str
    voice: str
    """These two are its author's: see `Context.voice_of`."""
    debtors: list[int] = []
    winners: list[int] = []
    """Both by seat, once the game is over."""


class Debt(Record):
    """One player's forfeit from one game. People are held by their ids."""

    kind = "debt"

    id: str
    words: str
    author: str
    debtor: str
    winners: list[str]
    names: dict[str, str]
    """By player, their names at the table. Shown only for someone whose record has no name."""
    group: str | None = None
    """Where it was played for. A private table's forfeit is shown in no group."""

    @property
    def people(self) -> list[str]:
        return list(dict.fromkeys([self.author, self.debtor, *self.winners]))

    @property
    def holders(self) -> list[str]:
        """The ids of the ledgers that list it."""
        return [*self.people, *filter(None, [self.group])]

    @property
    def kept_for(self) -> int:
        return OWED_FOR


class Ledger(Record):
    """The debts that name a player, or that were played for in a group."""

    kind = "ledger"

    id: str
    """The player's or the group's."""
    debts: dict[str, float] = {}
    """Their ids, each with when it arose, the latest last."""

    @property
    def kept_for(self) -> int:
        """Twice as long as a debt, as a change to one just before it lapses stores it for as long again."""
        return 2 * OWED_FOR
