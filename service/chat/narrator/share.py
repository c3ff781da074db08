"""What one seat has coming after a step, and whether that must wait."""

from functools import cached_property

from engine.events import Dealt
from service.chat.narrator.audience import VISIT_WAIT, Audience, Reader
from service.chat.narrator.who import Urgency, urgency
from service.chat.text import Text, sentences
from service.chat.view_context import ViewContext
from service.table.events import CameBack, Finished, News, NoticeHeld, Repeated, TurnNotice, Voted


class Share:
    """One seat's share of a step, for the device at which its player is told."""

    def __init__(self, audience: Audience, reader: Reader, seat: int) -> None:
        self.audience, self.reader, self.seat = audience, reader, seat
        self.table, self.events, self.read_state = audience.table, audience.events, audience.read_state
        self.device, self.tr = reader.told_at, reader.told_at.tr
        self.turn, self.ping = self.table.turn_of(seat), audience.pings.get(seat)
        is_mine = audience.reply and audience.reply.player == self.table.seats[seat].player
        self.reply = audience.reply if is_mine else None
        self.answer: Text = sentences(self.reply.text, self.reply.question) if self.reply else []
        self.wants_table = self.reply is not None and self.reply.wants_table
        self.held_until = self.read_state.owed.get(seat)
        self.unheard = self.read_state.unheard(seat)
        self.own_news: list[News] = []
        self.urgency = Urgency.STORY
        for event in self.unheard:
            if (found := self.urgency_of(event)) > Urgency.STORY:
                self.own_news.append(event)
                self.urgency = max(self.urgency, found)

    def urgency_of(self, event: News) -> Urgency:
        """Within the seat's message. A vote has a notice of its own, and a member has the group's post."""
        if isinstance(event, Voted) or (isinstance(event, NoticeHeld) and self.device.in_group):
            return Urgency.STORY
        return urgency(event, self.table, self.seat)

    @cached_property
    def ctx(self) -> ViewContext:
        return self.audience.view_for(self.device).for_seat(self.seat)

    @property
    def is_away(self) -> bool:
        return self.table.seats[self.seat].away

    @property
    def may_move(self) -> bool:
        return self.turn is not None and not (self.is_away or self.table.paused)

    @cached_property
    def gets_prompt(self) -> bool:
        if not self.may_move:
            return False
        has_new_choice = self._has_rolled or CameBack(self.seat) in self.events
        return bool(self.ping or self.wants_table or has_new_choice or Repeated in map(type, self.events))

    @property
    def gets_result(self) -> bool:
        is_news = Finished() in self.events or self.held_until is not None
        return self.table.ending is not None and (is_news or self.wants_table)

    @property
    def result_rings(self) -> bool:
        """A member of the group is rung there, whichever device they have used last."""
        is_in_group = any(each.in_group for each in self.reader.devices)
        return self.gets_result and not (is_in_group or self.wants_table or self.table.ending == "expired")

    @property
    def ping_rings(self) -> bool:
        return self.ping is not None and urgency(self.ping, self.table, self.seat) is Urgency.RING

    @property
    def rings(self) -> bool:
        return self.ping_rings or self.urgency is Urgency.RING or self.result_rings

    @property
    def is_due(self) -> bool:
        """Whether any device would get a message for this. A chat gets one for less."""
        is_overdue = self.held_until is not None and self.held_until <= self.audience.now
        is_asked_for = self.answer or self.wants_table
        return bool(
            is_asked_for or self.gets_prompt or is_overdue or self.rings or self.urgency >= Urgency.NOW
        )

    @property
    def has_new_dice(self) -> bool:
        if self.table.ending or self.table.has_several_cups or self.is_away:
            return False
        return (self._has_rolled or Dealt in map(type, self.unheard)) and self.ctx.holds_dice(self.seat)

    @property
    def _has_rolled(self) -> bool:
        return self.seat in self.audience.rollers

    @property
    def sleeps(self) -> bool:
        return self.reply is None and self.device.sleeps(self.audience.now)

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
        automatic = (turn.auto_at for turn in table.turns if turn.seat not in table.present_humans())
        return None if self.reply and table.has_several_cups else min(filter(None, automatic), default=None)

    def mark_heard(self) -> None:
        self.read_state.mark_heard(self.seat)
