"""Asking a finished game's players to its rematch: once each, and not while they sleep."""

from functools import partial

from service.app import notices
from service.app.context import Context
from service.app.feature import Step
from service.app.records import Record
from service.chat.buttons import Target
from service.chat.narrator.notices import Notice
from service.chat.narrator.who import Urgency
from service.chat.question import IN_LOBBY, Question
from service.chat.text import bold, sentences
from service.chat.translator import Translator
from service.chat.views import lobby
from service.chat.views.lobby_keys import rematch_answers
from service.chat.views.options import rules_in_force
from service.games import game_of
from service.table.commands import Leave
from service.table.model import Table
from service.table.options import DAY


class Rung(Record):
    """Who has been rung for one game's rematch. It outlives a lobby, so another rings nobody again."""

    kind = "rung"

    id: str
    """The finished table's code and stamp."""
    players: list[str] = []
    """The hashes of their ids."""

    @property
    def kept_for(self) -> int:
        return DAY


def invite(context: Context, old: Table, table: Table) -> None:
    """`table` has just been opened as the rematch of `old`."""
    game, now = f"{old.code}-{old.stamp}", context.now
    rung = context.records.get(Rung, game) or Rung(game)
    for seat in table.asked:
        player = context.player(seat.player or "")
        who = context.deployment.hashed(player.id)
        is_night = context.recipient(player.id, context.known_group(table.group)).is_at_night(now)
        urgency = Urgency.NOW if is_night and seat.is_awake(now) else Urgency.RING
        if who in rung.players:
            urgency = Urgency.QUIET
        elif not is_night:  # A ring that waits for the morning may yet be taken back.
            rung.players.append(who)
            context.records.put(rung)
        words = partial(_invitation, context, table, old.options != table.options)
        notices.notify(context, player.id, words, urgency, table, notices.INVITATION)
        if player.question is None or now - player.question.asked_at > player.question.lasts:
            about = Target(table.code, table.stamp, IN_LOBBY)
            player.question = Question("join", now, if_no="leave", lasts=DAY, about=about)


def _invitation(context: Context, table: Table, has_new_rules: bool, tr: Translator) -> Notice:
    ctx, game = context.view_in(tr, table), tr.words(game_of(table).title)
    text = sentences(
        tr.say("{name} wants a rematch of {game}.", name=ctx.name(table.asker), game=game),
        [*rules_in_force(tr, table.options), "."] if has_new_rules else None,
        None if tr.can.buttons else tr.say("/join {code} accepts.", code=table.code),
    )
    to_lobby = [[ctx.button(tr.words("Go to the rematch"), "status", "success")]]
    buttons = to_lobby if tr.can.draws_lobby else rematch_answers(ctx)
    return Notice(text, buttons, tr.say("You are asked to a rematch."))


def _declined(context: Context, table: Table, name: str, tr: Translator) -> Notice:
    next_step = lobby.next_step(context.view_in(tr, table)) if tr.can.metered else None
    return Notice(sentences(tr.say("{name} sits this one out.", name=bold(name)), next_step))


def after_step(context: Context, step: Step) -> None:
    """Take back each invitation that has been answered or has lapsed, and tell the asker of a no."""
    before, table, order, _ = step
    for seat in before.asked:
        if seat.player is None or table.is_asked(seat.player):
            continue
        notices.take_back(context, seat.player, notices.INVITATION, table)
        has_declined = order.command == Leave() and seat.player == order.player
        if has_declined and table.status == "lobby" and (asker := table.seats[table.asker].player):
            notices.notify(
                context, asker, partial(_declined, context, table, seat.marked_name), Urgency.NOW, table
            )
