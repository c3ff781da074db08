"""New tables: a lobby, or a rematch."""

from engine.games import DEFAULT_RULES
from service.chat.addresses import TELEGRAM, channel_of, local_id
from service.chat.readers import Asker
from service.chat.requests import Open
from service.chat.views import menus, refusals
from service.desk import routing, seating
from service.desk.callers import Caller
from service.desk.steps import rule, tell
from service.table.codes import candidate_codes, new_stamp
from service.table.commands import Begin, Join
from service.table.events import Redraw, Why
from service.table.lobby import options_for, rematch_seats
from service.table.model import Absence, Table
from service.table.options import DAY, Options
from service.table.ruling import Happening, Order, Refusal

_BOOKING_HOLDS = DAY
"""A latecomer is seated at the group's next table, rematch or not, if that opens this soon."""


def open_table(caller: Caller, request: Open) -> None:
    desk, voice, player = caller.desk, caller.voice, caller.player
    if request.game is None:
        caller.announce(voice.say("Which game: /mia or /liars?"), menus.new_game_keyboard(voice))
        return
    if not _may_open(caller):
        return
    remembered = caller.group.options.get(request.game) if caller.group else None
    try:
        options = options_for(
            remembered or Options(DEFAULT_RULES[request.game]), request.options, voice.by_text
        )
    except Refusal as refusal:
        caller.reply(refusals.refusal_to_open(voice, refusal.why))
        return
    previous = routing.group_table(caller)
    table = _new_table(caller, options, caller.said.group, caller.said.topic)
    table, events = rule(desk, table, Order(Join(), player.id, caller.name, by_text=voice.by_text))
    caller.pop_up([])
    seating.welcome(caller, table)
    if previous and previous.game and desk.now - (previous.finished_at or 0) < _BOOKING_HOLDS:
        previous.rematch = table.code
        for booking in previous.booked:
            table, seated = rule(
                desk, table, Order(Join(booking.name), booking.player, by_text=booking.by_text)
            )
            events += seated
    tell(
        desk,
        table,
        [*events, Redraw(fresh=True)],
        Asker(player.id, seating.name_hint(caller), caller.in_private),
    )


def rematch(caller: Caller, old: Table) -> None:
    desk, scene = caller.desk, caller.desk.scene(old, caller.player)
    group = desk.known_group(old.group)
    current = desk.records.table(group.tables.get(old.topic or 0, "")) if group else None
    if not old.ending:
        caller.reply(scene.voice.say("This game is not over yet."), may_post=False)
    elif old.game is None or caller.player.id not in old.players():
        caller.reply(refusals.refusal(scene, Why.NOT_SEATED if old.game else Why.FINISHED), may_post=False)
    elif code := old.rematch or (current.code if current and not current.ending else None):
        caller.reply(refusals.next_game(scene.voice, code), may_post=False)
    elif _may_open(caller):
        table = _new_table(caller, old.options, old.group, old.topic)
        old.rematch, table.seats = table.code, rematch_seats(old)
        _mark_absent(caller, old, table)
        caller.pop_up([])
        if len(table.seats) > 1:
            table, events = rule(desk, table, Order(Begin(), caller.player.id, arrived=desk.arrived))
        else:
            table, events = rule(desk, table, Order(Happening.LOOK))
        asker = Asker(
            caller.player.id, [], caller.in_private, wants_table=table.game is None and not table.group
        )
        tell(desk, table, [*events, Redraw(fresh=True)], asker)


def _mark_absent(caller: Caller, old: Table, table: Table) -> None:
    """A table waits for an absent player once, and a rematch does not start that wait again."""
    absent = {seat.player for seat in old.seats if seat.away}
    for seat in table.seats:
        player = caller.desk.records.player(seat.player) if seat.player else None
        cut_off = player is not None and not player.reachable and table.group not in player.groups
        if player and player is not caller.player and (player.id in absent or player.away or cut_off):
            seat.absence = Absence(table.options.rules.starting_lives)


def _may_open(caller: Caller) -> bool:
    allowed, chat = caller.desk.venue.allowed_chats, caller.said.group or caller.player.id
    known_as = {chat, caller.group.id} if caller.group else {chat}
    if allowed is not None and channel_of(chat) == TELEGRAM and allowed.isdisjoint(map(local_id, known_as)):
        text = caller.voice.say(
            "My host has not allowed tables in this chat. Its id is {id}.", id=local_id(chat)
        )
        caller.reply(text, may_post=False)
        return False
    return seating.has_room(caller)


def _new_table(caller: Caller, options: Options, group_address: str | None, topic: int | None) -> Table:
    desk = caller.desk
    code = next(code for code in candidate_codes(desk.chance) if desk.records.table(code) is None)
    table = Table(code, new_stamp(desk.chance), options, desk.now, outages_until=desk.now)
    if group_address:
        group = desk.group(group_address)
        group.language = group.language or caller.voice.language
        group.tables[topic or 0] = code
        table.group, table.topic = group.id, topic
    return table
