"""What one seat has coming after a step, and whether that must wait."""

from copy import copy

from engine.events import Dealt
from service.chat.narrator.audience import VISIT_WAIT, Audience, Reader
from service.chat.narrator.who import Urgency, rows_for, urgency
from service.chat.text import Text, sentences
from service.chat.view_context import ViewContext
from service.table.events import CameBack, Finished, News, NoticeHeld, Repeated, TurnNotice, Voted


class Share:
    """One seat's share of a step, for the device at which its player is told."""

    def __init__(self, audience: Audience, reader: Reader, seat: int) -> None:
        table, state, device, reply = audience.table, audience.read_state, reader.told_at, audience.reply
        self.audience, self.reader, self.seat = audience, reader, seat
        self.table, self.events, self.read_state = table, audience.events, state
        self.device, self.tr = device, device.tr
        self.reply = reply = reply if reply and reply.player == table.seats[seat].player else None
        self.answer: Text = sentences(reply.text, reply.question) if reply else []
        self.wants_table = reply is not None and reply.wants_table
        self.is_away = table.seats[seat].absence is not None
        self.sleeps = reply is None and device.sleeps(audience.now)
        self.held_until = state.owed.get(seat)
        self.unheard = state.unheard(seat)
        self.own_news: list[News] = []
        self.urgency = Urgency.STORY
        for event in self.unheard:
            if rows_for(type(event)) and (found := self.urgency_of(event)):
                self.own_news.append(event)
                self.urgency = max(self.urgency, found)
        self.turn, self.ping = table.turn_of(seat), audience.pings.get(seat)
        self.may_move = self.turn is not None and not (self.is_away or table.paused)
        self.gets_prompt = self.may_move and (self.ping is not None or self._needs_new_prompt())
        self.gets_result = table.ending is not None and self._needs_result()
        self.ping_rings = self.ping is not None and urgency(self.ping, table, seat) is Urgency.RING
        self.rings = (
            self.ping_rings or self.urgency is Urgency.RING or (self.gets_result and self.result_rings)
        )
        self._ctx: ViewContext | None = None

    def urgency_of(self, event: News) -> Urgency:
        """Within the seat's message. A vote has a notice of its own, and a member has the group's post."""
        if type(event) is Voted or (type(event) is NoticeHeld and self.device.in_group):
            return Urgency.STORY
        return urgency(event, self.table, self.seat)

    def _needs_new_prompt(self) -> bool:
        has_new_choice = self.seat in self.audience.rollers or CameBack(self.seat) in self.events
        return self.wants_table or has_new_choice or Repeated in self.audience.kinds

    def _needs_result(self) -> bool:
        return Finished in self.audience.kinds or self.held_until is not None or self.wants_table

    @property
    def ctx(self) -> ViewContext:
        if self._ctx is None:
            self._ctx = self.audience.view_for(self.device).for_seat(self.seat)
        return self._ctx

    def tersely(self) -> "Share":
        """The same share, to be worded in the fewest words."""
        terse = copy(self)
        terse._ctx = self.ctx.tersely()
        return terse

    @property
    def result_rings(self) -> bool:
        """A member of the group is rung there, whichever device they have used last."""
        is_in_group = any(each.in_group for each in self.reader.devices)
        return self.gets_result and not (is_in_group or self.wants_table or self.table.ending == "expired")

    @property
    def is_due(self) -> bool:
        """Whether any device would get a message for this. A chat gets one for less."""
        if self.answer or self.wants_table or self.gets_prompt or self.rings or self.urgency >= Urgency.NOW:
            return True
        return self.held_until is not None and self.held_until <= self.audience.now

    @property
    def has_new_dice(self) -> bool:
        if not (self.seat in self.audience.rollers or Dealt in map(type, self.unheard)):
            return False
        table = self.table
        return not (table.ending or table.has_several_cups or self.is_away) and self.ctx.holds_dice(self.seat)

    def hold_back(self) -> bool:
        """Put the seat's message off, if it should wait. Returns whether it was."""
        if (later := self._waits_until()) is not None:
            self.read_state.owed[self.seat] = later
        return later is not None

    def _waits_until(self) -> float | None:
        table, now = self.table, self.audience.now
        if isinstance(self.ping, TurnNotice):
            return None  # The referee has chosen its moment.
        if self.device.quiet and self.sleeps:
            return self.device.quiet.wakes_at(now)
        if table.status != "playing" or self.answer or self.wants_table or self.gets_prompt:
            return None
        if not self.reply and self.audience.is_mid_visit:
            # What another player's visit brings them is told as one, as it is in the group.
            later = self.held_until or now + VISIT_WAIT
            return later if later > now else None
        # A run of automatic moves is told as one. A plan causes no such pause, which would betray it.
        automatic = [t.auto_at for t in table.turns if t.auto_at and not table.is_present(t.seat)]
        return min(automatic) if automatic and not (self.reply and table.has_several_cups) else None

    def mark_heard(self) -> None:
        self.read_state.mark_heard(self.seat)
