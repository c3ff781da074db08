"""Turns a table's events into messages: who is told what, and when."""

from collections.abc import Sequence

from service.chat.messages import Message
from service.chat.narrator import timing
from service.chat.narrator.audience import VISIT_WAIT, Audience
from service.chat.narrator.direct import direct_messages
from service.chat.narrator.group import group_messages
from service.chat.narrator.lessons import finish_teaching, forget_past_lessons
from service.chat.narrator.lobby import lobby_messages
from service.chat.narrator.screens import screen_messages
from service.chat.narrator.seat_situation import SeatSituation, Step
from service.table.events import Finished, TableEvent, TurnNotice, news_in
from service.table.model import Table


def narrate(table: Table, events: Sequence[TableEvent], audience: Audience) -> list[Message]:
    """`table` and `events` are the referee's result. Only the audience's read state is changed."""
    read_state = audience.read_state
    read_state.add(news_in(events), len(table.cups.games) if table.cups else 1)
    # If an earlier notice did not arrive, neither did the claim in it.
    told_again = [
        turn.seat for turn in table.turns if turn.notice_repeated and TurnNotice(turn.seat) in events
    ]
    read_state.listened = [seat for seat in read_state.listened if seat not in told_again]
    messages = group_messages(table, events, audience, audience.group) if audience.group else []
    step = Step(table, events, audience)
    for number, seat in enumerate(table.seats):
        if seat.player and not seat.left:
            messages += _to_seat(SeatSituation(step, number))
        else:
            read_state.owed.pop(number, None)
            read_state.stale_prompts = [each for each in read_state.stale_prompts if each != number]
        if number in read_state.prompted_after and table.turn_of(number) is None:
            del read_state.prompted_after[number]
    for player, recipient in audience.players.items():
        has_asked = audience.reply is not None and audience.reply.player == player
        if recipient.boards and (events or has_asked):
            messages += screen_messages(table, events, audience, player)
    has_stale = read_state.is_card_stale or read_state.stale_prompts
    read_state.edits_due_at = (read_state.edits_due_at or audience.now + VISIT_WAIT) if has_stale else None
    forget_past_lessons(table, read_state)
    if Finished() in events:
        finish_teaching(table, audience)
    return messages


def _to_seat(to: SeatSituation) -> list[Message]:
    messages: list[Message] = []
    if to.recipient.reachable:
        if to.table.game is None and not to.table.ending:
            return lobby_messages(to)
        if not timing.is_due(to):
            if timing.reads_it_in_the_group(to):
                to.read_state.mark_heard(to.seat)
            return []
        if (later := timing.held_until(to)) is not None:
            to.read_state.owed[to.seat] = later
            return []
        messages = direct_messages(to)
    to.read_state.mark_heard(to.seat)
    return messages
