"""Asking a finished game's players to its rematch: once each, and not while they sleep."""

from service.app.context import Context
from service.app.feature import Step
from service.app.records import Record
from service.chat.buttons import Target
from service.chat.messages import Card, Post
from service.chat.narrator.audience import Recipient
from service.chat.question import IN_LOBBY, Question
from service.chat.text import Span, Text, bold, sentences
from service.chat.views import lobby
from service.games import game_of
from service.table.model import Seat, Table
from service.table.options import DAY


class Invitations(Record):
    """Who has been asked to one game's rematch. It outlives a lobby, so another rings nobody again."""

    kind = "invitations"

    id: str
    """The finished table's code and stamp."""
    lobby: str = ""
    told: list[str] = []
    """Of this lobby. Like `rung`, it holds the hashes of players' ids."""
    rung: list[str] = []
    """Of any lobby."""
    next_wakes_at: float | None = None
    """When the first of those who have yet to be told leaves their quiet hours."""

    @property
    def due_at(self) -> float | None:
        return self.next_wakes_at

    @property
    def kept_for(self) -> int:
        return DAY


def invite(context: Context, old: Table, table: Table) -> None:
    """`table` has just been opened as the rematch of `old`."""
    if table.asked:
        game = f"{old.code}-{old.stamp}"
        invitations = context.records.get(Invitations, game) or Invitations(game)
        invitations.lobby, invitations.told = table.code, []
        context.records.put(invitations)
        send_due(context, invitations)


def send_due(context: Context, invitations: Invitations) -> None:
    """Tell those who are still asked and are awake, and set the timer for the others."""
    table, now, mornings = context.records.table(invitations.lobby), context.now, []
    for seat in table.asked if table else ():
        assert table and seat.player
        who = context.deployment.hashed(seat.player)
        if who in invitations.told:
            continue
        to = context.recipient(seat.player, context.known_group(table.group))
        if to.quiet and to.quiet.covers(now) and not seat.is_awake(now):
            mornings.append(to.quiet.wakes_at(now))
            continue
        old = context.records.table(invitations.id.partition("-")[0])
        has_new_rules = old is None or old.options != table.options
        _ask(context, table, seat, to, has_new_rules, is_repeat=who in invitations.rung)
        invitations.told.append(who)
        invitations.rung = list(dict.fromkeys([*invitations.rung, who]))
    invitations.next_wakes_at = min(mornings, default=None)


def _ask(
    context: Context, table: Table, seat: Seat, to: Recipient, has_new_rules: bool, is_repeat: bool
) -> None:
    player, silent = context.player(seat.player or ""), is_repeat or to.is_at_night(context.now)
    quiet = None if silent else to.quiet
    for reader in dict.fromkeys([to.address, *(screen.address for screen in to.boards)]):
        ctx = context.view_context(table, player)
        ctx.tr = tr = context.translator(player, context.known_group(table.group), reader)
        text = tr.say(
            "{name} wants a rematch of {game}.",
            name=bold(table.seats[table.asker].name),
            game=tr.words(game_of(table).title),
        )
        text = sentences(text, [*lobby.rules_in_force(tr, table.options), "."] if has_new_rules else None)
        buttons, is_loud = lobby.rematch_answers(ctx), reader == to.address and not silent
        if tr.can.draws_board:  # Its lobby has the answers.
            buttons = [[ctx.button(tr.words("Go to the rematch"), "status", "success")]]
            context.send(
                Post(
                    to=reader, table=table.code, text=text, buttons=buttons, silent=not is_loud, is_alert=True
                )
            )
        elif to.reachable and tr.can.edits:
            context.send(
                Card(to=reader, table=table.code, text=text, buttons=buttons, silent=silent, quiet=quiet)
            )
        elif to.reachable and not is_repeat:
            text = sentences(text, tr.say("/join {code} accepts.", code=table.code))
            context.send(Post(to=reader, table=table.code, text=text, quiet=quiet))
    if to.uses_card and not silent and (group := context.known_group(table.group)):
        name = Span(seat.name, "mention", to.address)
        text = context.group_translator(group).say("{name}, are you in?", name=name)
        context.send(Post(to=group.address, topic=table.topic, table=table.code, text=text, fleeting=True))
    if player.question is None or context.now - player.question.asked_at > player.question.lasts:
        about = Target(table.code, table.stamp, IN_LOBBY)
        player.question = Question("join", context.now, if_no="leave", lasts=DAY, about=about)


def after_step(context: Context, step: Step) -> None:
    """Take back each invitation that has been answered or has lapsed. An asker by SMS hears of a no."""
    before, table, order, _ = step
    for seat in before.asked:
        if seat.player is None or table.is_asked(seat.player):
            continue
        group = context.known_group(table.group)
        for device in context.player(seat.player).devices:
            if device.reachable and context.deployment.channel(device.address).capabilities.edits:
                context.send(Card(to=device.address, table=table.code, text=[], is_last=True, vanishes=True))
        if seat.player == order.player and seat.player not in table.players() and table.status == "lobby":
            asker = context.player(table.seats[table.asker].player or "")
            to, ctx = context.recipient(asker.id, group), context.view_context(table, asker)
            if to.reachable and to.tr.can.metered:
                text: Text = sentences(
                    to.tr.say("{name} sits this one out.", name=seat.name), lobby.next_step(ctx)
                )
                context.send(Post(to=to.address, table=table.code, text=text, quiet=to.quiet))
