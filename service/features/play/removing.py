"""`/kick`: from the name that was typed to the seat that the referee is asked about."""

from service.app import naming
from service.app.requester import Requester
from service.features.play.orders import run_table_command
from service.table.commands import Kick
from service.table.model import Table
from service.table.votes import removable


def kick(requester: Requester, table: Table, command: Kick) -> None:
    seat = naming.seat_meant(requester, command.target, table.seats)
    own, is_admin = table.seat_of(requester.player.id), requester.is_admin_at(table)
    if seat is None and not table.ending and (own is not None or is_admin):
        offered = naming.seated([table.seats[n] for n in removable(table, own, is_admin or not table.game)])
        if naming.asks_which(requester, command.target, offered, "kick {}".format, table):
            return
    run_table_command(requester, table, Kick("" if seat is None else f"#{seat + 1}"))
