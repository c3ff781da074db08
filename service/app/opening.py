"""New tables: a lobby, or a rematch."""

from engine.games import DEFAULT_RULES
from service.app import people, routing
from service.app.requester import Requester
from service.app.steps import rule, tell
from service.chat.addresses import local_id
from service.chat.commands import Open
from service.chat.narrator.audience import Asker
from service.chat.views import menus, refusals
from service.table.codes import candidate_codes, new_stamp
from service.table.commands import Begin, Join
from service.table.events import Redraw, Why
from service.table.lobby import options_for, rematch_seats
from service.table.model import Absence, Table
from service.table.options import DAY, Options
from service.table.ruling import Happening, Order, Refusal

_BOOKING_HOLDS = DAY
"""A latecomer is seated at the group's next table, rematch or not, if that opens this soon."""


def open_table(requester: Requester, request: Open) -> None:
    context, tr, player = requester.context, requester.tr, requester.player
    if request.game is None:
        requester.announce(tr.say("Which game: /mia or /liars?"), menus.new_game_keyboard(tr))
        return
    if not _may_open(requester):
        return
    remembered = requester.group.options.get(request.game) if requester.group else None
    try:
        options = options_for(
            remembered or Options(DEFAULT_RULES[request.game]), request.options, tr.can.metered
        )
    except Refusal as refusal:
        requester.reply(refusals.refusal_to_open(tr, refusal.why))
        return
    previous = routing.group_table(requester)
    table = _new_table(requester, options, requester.said.group, requester.said.topic)
    table, events = rule(context, table, Order(Join(), player.id, requester.name, by_text=tr.can.metered))
    requester.pop_up([])
    people.welcome(requester, table)
    if previous and previous.game and context.now - (previous.finished_at or 0) < _BOOKING_HOLDS:
        previous.rematch = table.code
        for booking in previous.booked:
            table, seated = rule(
                context, table, Order(Join(booking.name), booking.player, by_text=booking.by_text)
            )
            events += seated
    tell(
        context,
        table,
        [*events, Redraw(fresh=True)],
        Asker(player.id, people.name_hint(requester), requester.in_private),
    )


def rematch(requester: Requester, old: Table) -> None:
    context, ctx = requester.context, requester.context.ctx(old, requester.player)
    group = context.known_group(old.group)
    current = context.records.table(group.tables.get(old.topic or 0, "")) if group else None
    if not old.ending:
        requester.reply(ctx.tr.say("This game is not over yet."), may_post=False)
    elif old.game is None or requester.player.id not in old.players():
        requester.reply(refusals.refusal(ctx, Why.NOT_SEATED if old.game else Why.FINISHED), may_post=False)
    elif code := old.rematch or (current.code if current and not current.ending else None):
        requester.reply(refusals.next_game(ctx.tr, code), may_post=False)
    elif _may_open(requester):
        table = _new_table(requester, old.options, old.group, old.topic)
        old.rematch, table.seats = table.code, rematch_seats(old)
        _mark_absent(requester, old, table)
        requester.pop_up([])
        if len(table.seats) > 1:
            table, events = rule(context, table, Order(Begin(), requester.player.id, arrived=context.arrived))
        else:
            table, events = rule(context, table, Order(Happening.LOOK))
        asker = Asker(
            requester.player.id, [], requester.in_private, wants_table=table.game is None and not table.group
        )
        tell(context, table, [*events, Redraw(fresh=True)], asker)


def _mark_absent(requester: Requester, old: Table, table: Table) -> None:
    """A table waits for an absent player once, and a rematch does not start that wait again."""
    absent = {seat.player for seat in old.seats if seat.away}
    for seat in table.seats:
        player = requester.context.records.player(seat.player) if seat.player else None
        cut_off = player is not None and not player.reachable and table.group not in player.groups
        if player and player is not requester.player and (player.id in absent or player.away or cut_off):
            seat.absence = Absence(table.options.rules.starting_lives)


def _may_open(requester: Requester) -> bool:
    chat = requester.said.group or requester.player.id
    known_as = {chat, requester.group.id} if requester.group else {chat}
    if not requester.context.deployment.channel(chat).allows_tables_in(known_as):
        text = requester.tr.say(
            "My host has not allowed tables in this chat. Its id is {id}.", id=local_id(chat)
        )
        requester.reply(text, may_post=False)
        return False
    return people.has_room(requester)


def _new_table(requester: Requester, options: Options, group_address: str | None, topic: int | None) -> Table:
    context = requester.context
    code = next(code for code in candidate_codes(context.chance) if context.records.table(code) is None)
    table = Table(code, new_stamp(context.chance), options, context.now, outages_until=context.now)
    if group_address:
        group = context.group(group_address)
        group.language = group.language or requester.tr.language
        group.tables[topic or 0] = code
        table.group, table.topic = group.id, topic
    return table
