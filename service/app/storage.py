"""How the app gets at tables and records. The store implements it."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import TypeVar

from service.app.records import Group, Player, Record
from service.chat.narrator.audience import DeviceState
from service.chat.read_state import ReadState
from service.table import clocks
from service.table.history import Entry
from service.table.model import Table
from service.table.ruling import NoticeState

R = TypeVar("R", bound=Record)


class Records(ABC):
    """One unit of work. Asking twice gives the same object, and changes to it are saved."""

    @abstractmethod
    def table(self, code: str) -> Table | None: ...

    @abstractmethod
    def get(self, kind: type[R], record_id: str) -> R | None: ...

    @abstractmethod
    def ranked(self, kind: type[R], ranking: str, count: int) -> list[R]:
        """The `count` best of that ranking as stored, and any others that have been met, in no order."""

    @abstractmethod
    def put(self, record: Table | Record) -> None: ...

    @abstractmethod
    def drop(self, record: Table | Record) -> None: ...

    @abstractmethod
    def read_state(self, code: str) -> ReadState: ...

    @abstractmethod
    def history(self, code: str) -> list[Entry]: ...

    @abstractmethod
    def notices(self, code: str) -> Mapping[int, NoticeState]:
        """How far each open turn's notice has got, by the turn's number."""

    @abstractmethod
    def screen_state(self, address: str, now: float) -> DeviceState:
        """Whether that browser has a page in view or, failing that, push. No commit depends on it."""

    def player(self, player_id: str) -> Player | None:
        return self.get(Player, player_id)

    def group(self, group_id: str) -> Group | None:
        return self.get(Group, group_id)


def person_at(records: Records, address: str) -> Player | None:
    """The one way from an address to a person."""
    first = records.player(address)
    return records.player(first.plays_as) if first and first.plays_as else first


def next_look(table: Table, read_state: ReadState) -> float:
    """When a table's timer is due: for the referee, or for news that the narrator has held back."""
    return min([clocks.next_look(table), *read_state.due_moments()])
