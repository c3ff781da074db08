"""Whether a seat gets a direct message, and when."""

from engine.events import AnyCall, KnockedOut
from service.chat.narrator.audience import VISIT_WAIT
from service.chat.narrator.seat_situation import SeatSituation
from service.table.events import Finished, TurnNotice, ends_round

_POSTED_IN_THE_GROUP = KnockedOut | AnyCall
"""So for someone who is there, these are not worth a message of their own."""


def is_due(to: SeatSituation) -> bool:
    if to.seat in to.read_state.stale_prompts:
        return False
    if (
        to.answer
        or to.wants_table
        or to.gets_prompt
        or to.closes_prompt
        or (to.owed_at is not None and to.owed_at <= to.audience.now)
    ):
        return True
    if to.follows_group:
        is_playing = bool(to.table.lives[to.seat]) and not to.is_away
        misses_a_round = is_playing and to.sleeps and any(map(ends_round, to.unheard))
        return (
            to.has_new_dice
            or misses_a_round
            or any(not isinstance(event, _POSTED_IN_THE_GROUP) for event in to.personal_news)
        )
    if Finished() in to.events or (to.unheard and (to.reply or to.is_watching)):
        return True
    if to.tr.can.metered:
        return bool(to.personal_news)
    # News of other cups can wait for their answer, and must not push their prompt out of sight.
    is_prompted = to.turn is not None and to.turn.noticed and to.table.has_several_cups
    return bool(to.personal_news if to.is_away or is_prompted else to.unheard)


def reads_it_in_the_group(to: SeatSituation) -> bool:
    """Then the news counts as heard. Whoever is asleep or away gets it in their catch-up."""
    is_yet_to_be_posted = bool(to.personal_news and to.read_state.unposted)
    return to.follows_group and to.owed_at is None and not (to.sleeps or to.is_away or is_yet_to_be_posted)


def held_until(to: SeatSituation) -> float | None:
    if isinstance(to.ping, TurnNotice):
        return None  # The referee has chosen its moment.
    if to.quiet and to.sleeps and not to.closes_prompt:
        return to.quiet.wakes_at(to.audience.now)
    table = to.table
    if table.status != "playing" or to.answer or to.wants_table or to.is_watching or to.gets_prompt:
        return None
    if not to.reply and to.audience.is_mid_visit(table):
        # What another player's visit brings them is told as one, as it is in the group.
        held = to.owed_at or to.audience.now + VISIT_WAIT
        return held if held > to.audience.now else None
    # A run of automatic moves is told as one. A plan causes no such pause, which would betray it.
    automatic = (turn.auto_at for turn in table.turns if turn.seat not in table.present_humans())
    return None if to.reply and table.has_several_cups else min(filter(None, automatic), default=None)
