"""Whether a seat gets a direct message, and when."""

from engine.events import KnockedOut
from service.chat.narrator.seat_news import SeatNews
from service.table.events import Finished, TimedOut, ends_round


def is_due(to: SeatNews) -> bool:
    if (
        to.answer
        or to.wants_table
        or to.gets_prompt
        or (to.owed_at is not None and to.owed_at <= to.audience.now)
    ):
        return True
    if to.follows_group:
        is_playing = bool(to.table.lives[to.seat]) and not to.is_away
        misses_a_round = is_playing and to.sleeps and any(map(ends_round, to.unheard))
        return to.has_new_dice or misses_a_round or _has_news_besides(to, KnockedOut)
    if Finished() in to.events or (to.unheard and (to.reply or to.is_watching)):
        return True
    if to.tr.can.metered:
        # It would be the turn's fourth text, and the last call has said what a timeout brings.
        return _has_news_besides(to, TimedOut)
    return bool(to.personal_news if to.is_away else to.unheard)


def _has_news_besides(to: SeatNews, kind: type) -> bool:
    return any(not isinstance(event, kind) for event in to.personal_news)


def reads_it_in_the_group(to: SeatNews) -> bool:
    """Then the news counts as heard. Whoever is asleep or away gets it in their catch-up."""
    return to.follows_group and to.owed_at is None and not (to.sleeps or to.is_away)


def held_until(to: SeatNews) -> float | None:
    if to.quiet and to.sleeps:
        return to.quiet.wakes_at(to.audience.now)
    turn = to.table.turn
    if turn is None or to.table.status != "playing" or to.answer or to.wants_table or to.is_watching:
        return None
    # A run of automatic moves is told as one. Whoever has just moved would notice a pause, though,
    # and could tell from it that the next player has a plan.
    return None if to.reply and turn.seat in to.table.present_humans() else turn.auto_at
