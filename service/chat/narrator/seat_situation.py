"""One seat's situation after a step at the table: what it has not heard, and how it listens."""

from collections.abc import Sequence
from functools import cached_property

from engine.events import AnyCall, AnyClaim, Dealt, KnockedOut, Penalised, Rolled
from service.chat.narrator.audience import Audience
from service.chat.text import Text, sentences
from service.chat.view_context import ViewContext
from service.table.events import (
    AskedAgain,
    CameBack,
    Forced,
    News,
    NoticeHeld,
    Paused,
    Repeated,
    Restored,
    TableEvent,
    TimedOut,
    TurnNotice,
    Voted,
    pings_in,
)
from service.table.model import Table


class Step:
    """What the referee has just done at a table, sorted once for all its seats."""

    def __init__(self, table: Table, events: Sequence[TableEvent], audience: Audience) -> None:
        self.table, self.events, self.audience = table, events, audience
        self.pings = {
            seat: ping
            for seat, ping in pings_in(events).items()
            if not (isinstance(ping, TurnNotice) and ping.is_planned)
        }
        self.rolled = [event.seat for event in events if isinstance(event, Rolled)]
        self.claim_was_repeated = Repeated in map(type, events)


class SeatSituation:
    def __init__(self, step: Step, seat: int) -> None:
        table, audience = step.table, step.audience
        self.table, self.seat, self.events, self.audience = table, seat, step.events, audience
        self.read_state, self.player = audience.read_state, table.seats[seat].player or ""
        self.recipient = recipient = audience.players[self.player]
        self.tr, self.is_away = recipient.tr, table.seats[seat].away
        self.is_watching = recipient.tr.can.draws_board
        self.reply = reply = (
            audience.reply if audience.reply and audience.reply.player == self.player else None
        )
        self.answer: Text = sentences(reply.text, reply.question) if reply else []
        self.wants_table = reply is not None and reply.wants_table
        self.turn = table.turn_of(seat)
        is_visiting = reply is not None and (reply.in_private or table.has_several_cups)
        self.follows_group = recipient.in_group and not is_visiting
        """The group tells them the news. Whoever is moving in private hears the outcome there too."""
        is_at_night = recipient.is_at_night(audience.now)
        is_awake = reply is not None or (recipient.is_awake and is_at_night)
        self.quiet = recipient.quiet if recipient.tr.can.notifies and not is_awake else None
        self.sleeps = self.quiet is not None and is_at_night
        self.owed_at = self.read_state.owed.get(seat)
        self.ping, self.has_rolled = step.pings.get(seat), seat in step.rolled
        self.claim_was_repeated = step.claim_was_repeated
        self.unheard = self.read_state.unheard(seat)
        self.personal_news = list(filter(self._is_personal, self.unheard))
        """What a player must not miss, even if they follow the rest in the group or pay for every text."""
        self.refreshes_prompt = self._refreshes_prompt()
        has_open_prompt = seat in self.read_state.prompted_after and self.tr.can.edits
        self.closes_prompt = has_open_prompt and table.ending is not None and self.follows_group
        """The game has ended under their prompt, which a recap in the group would leave standing."""
        is_tapped = reply is not None and reply.tapped_prompt
        self.replaces_prompt = self.refreshes_prompt or self.closes_prompt or is_tapped
        self.has_new_dice = not table.has_several_cups and self._has_new_dice()
        self.gets_prompt = self.turn is not None and self._gets_prompt()

    @cached_property
    def ctx(self) -> ViewContext:
        return self.audience.view_context(self.table, self.recipient).for_seat(self.seat)

    def _has_new_dice(self) -> bool:
        if self.table.ending or self.is_away:
            return False
        dealt = self.has_rolled or Dealt in map(type, self.unheard)
        return dealt and self.ctx.holds_dice(self.seat)

    def _refreshes_prompt(self) -> bool:
        """A prompt that is still open is edited as more cups come, so that it is true when it is read."""
        was_stale = self.seat in (stale := self.read_state.stale_prompts)
        if was_stale:
            stale.remove(self.seat)
        if not (self.turn and self.turn.noticed and self.tr.can.edits) or self.ping or self.reply:
            return False
        moved = {event.cup for event in self.events if isinstance(event, AnyClaim | Dealt)}
        was_called = any(
            isinstance(event, AnyCall) and event.claim.seat == self.seat for event in self.events
        )
        is_stale = was_stale or was_called or not moved.isdisjoint(self.table.cups_waiting_for(self.seat)[1:])
        if is_stale and self.audience.is_mid_visit(self.table):
            stale.append(self.seat)
        return is_stale and self.seat not in stale

    def _gets_prompt(self) -> bool:
        if self.is_away or self.table.paused:
            return False
        has_new_choice = self.has_rolled or CameBack(self.seat) in self.events
        return bool(
            self.ping
            or self.wants_table
            or self.claim_was_repeated
            or has_new_choice
            or self.refreshes_prompt
        )

    def _is_personal(self, event: News) -> bool:
        match event:
            case _ if isinstance(event, AnyClaim):  # Most news is, so it goes first.
                return False
            case AskedAgain():
                return event.claimant == self.seat
            case TimedOut() | Penalised() | KnockedOut() | Forced():
                return event.seat == self.seat
            case _ if isinstance(event, AnyCall) and self.table.has_several_cups:
                # Their prompt may come before the group's post does. A phone hears of it with its turn.
                return event.claim.seat == self.seat and not (self.tr.can.metered or self.is_away)
            case Restored():
                return True
            case NoticeHeld():
                return event.seat != self.seat and not self.recipient.in_group
            case Paused():
                return event.seat is None
            case Voted() if self.tr.can.metered and self.seat in self.table.present_humans():
                # Their turn, which would bring the news, may be the very thing that is stuck.
                is_new = any(vote.voters == [event.seat] for vote in self.table.votes)
                return is_new and self.seat not in (event.seat, event.target)
        return False
