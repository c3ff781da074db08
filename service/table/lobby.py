"""Before the deal: seats and options."""

from msgspec.structs import replace

from engine import fair_dice
from engine.bots import Level
from engine.cups import Cups
from service.table.commands import AddBot, Begin, Join, LobbyCommand, Shake, UseOptions
from service.table.events import Booked, Redraw, Seated, Why
from service.table.model import Duel, Seat, Shaken, Table
from service.table.names import answers_to, clean_name, distinct_name
from service.table.options import SHORTEST_SMS_TURN, BadOption, CupCount, Options
from service.table.ruling import Order, Refusal, Ruling
from service.table.turns import take_step

_COMPUTER_NAMES = ("Robo", "Chip", "Bolt", "Gizmo", "Pixel", "Servo", "Dyno", "Cog", "Nano", "Volt", "Tin")


def run_lobby_command(ruling: Ruling, command: LobbyCommand) -> None:
    if isinstance(command, Join):
        _join(ruling, command.name)
        begin_if_all_in(ruling)
        _begin_duel(ruling)
        return
    if ruling.table.game:
        raise Refusal(Why.ALREADY_BEGUN)
    ruling.own_seat()
    match command:
        case AddBot(level):
            _add_bot(ruling, level)
        case UseOptions(BadOption() as bad):
            raise Refusal(bad)
        case UseOptions(Options() as options):
            _check_pace(options, any(seat.by_sms for seat in ruling.table.staying()))
            ruling.table.options = options
            ruling.report(Redraw())
        case Shake(word):
            _shake(ruling, word)
        case Begin(cups):
            if ruling.table.asked and ruling.own_seat() != ruling.table.asker:
                raise Refusal(Why.NOT_THE_ASKER)
            _begin(ruling, cups)
    _begin_duel(ruling)


def begin_if_all_in(ruling: Ruling) -> None:
    """After an answer to a rematch. Its asker is not dealt in alone with the computer players."""
    table = ruling.table
    if table.deals_when_all_in and table.status == "lobby" and not table.asked:
        table.deals_when_all_in = False
        if len(table.players()) > 1:
            _begin(ruling, None)


def _begin_duel(ruling: Ruling) -> None:
    table = ruling.table
    if table.duel and table.game is None and len(table.seats) == 2:
        table.duel = Duel()
        _begin(ruling, None)


def is_challenged(table: Table, order: Order, chosen_name: str = "") -> bool:
    duel, player, name = table.duel, order.player, clean_name(chosen_name) or order.name
    if duel is None or table.game or table.seat_of(player) is not None:
        return False
    return (
        player == duel.player if duel.player else not duel.name or answers_to(duel.name, name, order.username)
    )


def begin_or_vanish(ruling: Ruling) -> None:
    """A daily table's hour is up."""
    if len(ruling.table.players()) >= 2:
        _begin(ruling, None)
    else:
        ruling.finish("unattended")


def _check_pace(options: Options, by_sms: bool) -> None:
    if by_sms and options.turn < SHORTEST_SMS_TURN:
        raise Refusal(Why.TOO_FAST_FOR_TEXTS)


def name_at(table: Table, wanted: str, but_for: Seat | None = None) -> str:
    taken = [seat.name for seat in table.all_seats() if seat is not but_for]
    return distinct_name(clean_name(wanted) or f"Player {len(taken) + 1}", taken)


def _join(ruling: Ruling, chosen_name: str) -> None:
    table, order = ruling.table, ruling.order
    if table.seat_of(order.player) is not None:
        raise Refusal(Why.ALREADY_SEATED)
    if table.is_asked(order.player):
        _take_kept_seat(ruling, chosen_name)
        return
    if table.is_booked(order.player):
        raise Refusal(Why.ALREADY_BOOKED)
    if table.duel and table.seats and not is_challenged(table, order, chosen_name):
        raise Refusal(Why.NOT_CHALLENGED)
    _check_room(table)
    _check_pace(table.options, order.by_sms)
    seat = Seat(name_at(table, clean_name(chosen_name) or order.name), order.player, by_sms=order.by_sms)
    if table.game:
        table.booked.append(seat)
        ruling.report(Booked())
    else:
        table.seats.append(seat)
        ruling.report(Seated(len(table.seats) - 1))


def _take_kept_seat(ruling: Ruling, chosen_name: str) -> None:
    table, order = ruling.table, ruling.order
    _check_pace(table.options, order.by_sms)
    seat = next(seat for seat in table.asked if seat.player == order.player)
    seat.name = name_at(table, clean_name(chosen_name) or seat.name, but_for=seat)
    seat.by_sms = order.by_sms
    table.booked.remove(seat)
    table.seats.append(seat)
    ruling.report(Seated(len(table.seats) - 1))


def _shake(ruling: Ruling, word: str) -> None:
    table = ruling.table
    if len(table.words) >= fair_dice.MOST_WORDS:
        raise Refusal(Why.ENOUGH_WORDS)
    salt, table.spare = fair_dice.draw_salt(table.spare) if table.spare else ("", "")
    table.words.append(fair_dice.digest(word, salt))
    table.shaken.append(Shaken(word, table.seats[ruling.own_seat()].uid, salt))
    ruling.report(Redraw())


def _add_bot(ruling: Ruling, level: Level) -> None:
    table = ruling.table
    _check_room(table)
    taken = {seat.name for seat in table.seats}
    name = next((name for name in _COMPUTER_NAMES if name not in taken), _COMPUTER_NAMES[0])
    table.seats.append(Seat(name_at(table, name), level=level))
    ruling.report(Seated(len(table.seats) - 1))


def _check_room(table: Table) -> None:
    if not table.has_room:
        raise Refusal(Why.TABLE_FULL)


def _begin(ruling: Ruling, cups: CupCount | None) -> None:
    table, world = ruling.table, ruling.world
    if len(table.seats) < 2:
        raise Refusal(Why.TOO_FEW)
    if cups not in (None, 1) and (rule := table.options.rules.one_cup_rule):
        raise Refusal(BadOption("one_cup", f"cups={cups}", rule))
    table.booked, table.deals_when_all_in = [], False
    table.options = replace(table.options, cups=cups or table.options.cups)
    if table.options.ends is not None:
        table.ends_at = ruling.now + table.options.ends
    seats, options = len(table.seats), table.options
    opener = world.chance.randrange(seats) if table.script is None else 0
    take_step(ruling, *Cups.start(options.rules, seats, options.cups_for(seats), opener, ruling.roll))
