"""What a view is given: a table, and the reader whom it is worded for."""

from collections.abc import Mapping
from functools import cache, lru_cache

from engine.dice import Dice
from engine.games import View
from service.chat.buttons import Button, Style, Target, button_data
from service.chat.deployment import Deployment
from service.chat.gsm import short_names
from service.chat.read_state import ReadState
from service.chat.text import Span, Text, bold, joined
from service.chat.translator import Translator
from service.table import clocks
from service.table.model import Table
from service.table.quiet import Quiet

_GLYPHS = " ⚀⚁⚂⚃⚄⚅"
_SHORT_TURN = 600

_names_for_texts = lru_cache(maxsize=1024)(short_names)


@cache
def glyphs(dice: Dice) -> str:
    return "".join(_GLYPHS[die] for die in dice)


class ViewContext:
    def __init__(
        self,
        table: Table,
        tr: Translator,
        now: float,
        deployment: Deployment,
        read_state: ReadState,
        quiet: Mapping[str, Quiet | None] | None = None,
    ) -> None:
        self.table, self.tr, self.now = table, tr, now
        self.deployment, self.read_state = deployment, read_state
        self.quiet = quiet or {}
        """By player, for the lobby's estimate."""
        names = tuple([seat.name for seat in table.seats])
        self.names = _names_for_texts(names) if tr.can.metered else names
        self._button_prefix = button_data(Target(table.code, table.stamp, table.turn_number), "")
        self._public = table.game.view(None) if table.game else None

    @property
    def public(self) -> View:
        return self._public or self.view(None)

    def view(self, seat: int | None) -> View:
        assert self.table.game, "a lobby has no game to look at"
        return self.table.game.view(seat)

    @property
    def hides_claims(self) -> bool:
        return self.public.hides_claims

    def name(self, seat: int) -> Span:
        return bold(self.names[seat])

    def button(self, label: str, command: str, style: Style = "") -> Button:
        return Button(label, self._button_prefix + command, style)

    def lives_line(self) -> Text:
        lives = self.table.lives
        seats = [n for n, seat in enumerate(self.table.seats) if not seat.left]
        if self.tr.can.metered:
            return self.tr.say(
                "Lives: {lives}.", lives=", ".join(f"{self.names[n]} {lives[n]}" for n in seats)
            )
        return joined(" · ", ([self.names[n], f" ♥{lives[n]}"] for n in seats))

    def deadline(self) -> Text:
        tr, deadline = self.tr, clocks.move_by(self.table)
        if deadline is None:
            return []
        # Unless their device shows local times, a time of day needs the reader's zone.
        if self.table.options.turn < _SHORT_TURN or (tr.zone is None and not tr.can.shows_local_times):
            return tr.say("{duration} left.", duration=tr.duration(deadline - self.now, units=1))
        return tr.say("Move by {time}.", time=tr.moment(deadline, self.now))
