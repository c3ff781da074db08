"""Passing a player's own words on to a table, under the limits and mutes of talk."""

from service.app.people import note_visit
from service.app.requester import Requester
from service.app.step import audience_of
from service.chat.narrator.talk import talk_messages
from service.chat.read_state import Remark
from service.chat.text import Text
from service.table.model import Table
from service.table.options import MINUTE

LONGEST_TALK = 200
LINES_A_MINUTE = 10


def too_fast(requester: Requester) -> Text:
    """The refusal for a player who has said all that a minute allows. Empty if they may talk."""
    player, now = requester.player, requester.context.arrived
    player.talked_at = [at for at in player.talked_at if 0 <= now - at < MINUTE]
    if len(player.talked_at) < LINES_A_MINUTE:
        return []
    return requester.tr.say("That is {n} lines in a minute, so this one was not passed on.", n=LINES_A_MINUTE)


def pass_on(requester: Requester, table: Table, text: str, group_has_it: bool) -> None:
    """Send clean text to all at the table who hear the requester, and to its group unless that has it."""
    context, player = requester.context, requester.player
    player.talked_at.append(context.arrived)
    name = next((seat.name for seat in table.staying() if seat.player == player.id), requester.name)
    note_visit(context, player, table.code)
    remark = Remark(context.voice_of(player), name, text, [], player.own_uid())
    context.send(*talk_messages(audience_of(context, table), player.id, remark, group_has_it))
