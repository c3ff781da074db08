"""Who at a table has been told what. It is the narrator's own, and is stored beside the table."""

from collections.abc import Sequence

from msgspec import Struct

from engine.events import AnyClaim, Dealt, OpenRoll, Rolled
from service.table.events import News, Repeated

STORY_LENGTH = 24


class ReadState(Struct, omit_defaults=True):
    story: list[News] = []
    total: int = 0
    """How much news there has ever been; `story` keeps only the latest."""
    heard: dict[int, int] = {}
    """By seat, how much of that total it has had."""
    owed: dict[int, float] = {}
    """Seats whose news is held back, and until when."""
    listened: list[int] = []
    """With `norepeat`, the seats that have had the standing claim."""
    options_open: bool = False

    def add(self, news: Sequence[News]) -> None:
        worth_telling = [event for event in news if not isinstance(event, Rolled)]
        self.story = [*self.story, *worth_telling][-STORY_LENGTH:]
        self.total += len(worth_telling)
        if any(isinstance(event, AnyClaim | OpenRoll | Dealt | Repeated) for event in news):
            self.listened = []

    def unheard(self, seat: int) -> list[News]:
        count = self.total - self.heard.get(seat, 0)
        return self.story[-count:] if count else []

    def mark_heard(self, seat: int) -> None:
        self.heard[seat] = self.total
        self.owed.pop(seat, None)

    def listen(self, seat: int) -> bool:
        """Use up the seat's one hearing of the standing claim. False if it has had it."""
        if seat in self.listened:
            return False
        self.listened.append(seat)
        return True

    def toggle_options(self) -> None:
        self.options_open = not self.options_open
