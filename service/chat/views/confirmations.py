"""What a player is told when their command worked and the table's news does not already say so."""

from collections.abc import Sequence

from service.chat.text import Text, lines, sentences
from service.chat.view_context import ViewContext
from service.chat.views import lobby, private
from service.chat.views.options import rules_in_force
from service.chat.views.votes import vote_line
from service.games import game_of
from service.table.commands import (
    AddBot,
    Away,
    Back,
    CastVote,
    HoldQuantity,
    Join,
    Kick,
    Leave,
    PlanCommand,
    Poke,
    Shake,
    TableCommand,
    UseOptions,
)
from service.table.events import Booked, Finished, Nudge, StandInReport, TableEvent, Unseated, Voted
from service.table.votes import vote_meant


def confirmation(ctx: ViewContext, player: str, command: TableCommand, events: Sequence[TableEvent]) -> Text:
    tr, table, code = ctx.tr, ctx.table, ctx.table.code
    seat = table.seat_of(player)
    match command:
        case Leave() | Kick() if seat is None and (isinstance(command, Leave) or _unseats(events, player)):
            return tr.say("You have left table {code}.", code=code)
        case Join() if Booked() in events:
            return tr.say("You have a seat in the rematch of table {code}.", code=code)
        case Join() if seat is not None:
            return tr.say("You are seated at table {code} as {name}.", code=code, name=ctx.name(seat))
        case AddBot():
            seated = tr.say("{name} joins table {code}.", name=ctx.name(len(table.seats) - 1), code=code)
            return sentences(seated, lobby.next_step(ctx) if tr.can.metered else None)
        case UseOptions():
            return [*rules_in_force(tr, table.options), "."]
        case HoldQuantity(quantity):
            return tr.say("{n} of what? Now tap the face.", n=quantity)
        case Shake():
            return tr.say("Your word is mixed into the dice.")
        case Poke():
            poked: list[Text] = [[ctx.name(event.seat)] for event in events if isinstance(event, Nudge)]
            return tr.say("You have poked {names}.", names=tr.listed(poked))
        case Away() if tr.can.buttons and table.game:
            return tr.say("A stand-in plays for you until you move or tap I'm back.")
        case Away():
            return tr.say("A stand-in plays for you until you move or say /back.")
        case Back() if table.game is None:
            return tr.say("Welcome back.")
        case Kick() if table.game is None and Finished() not in events:
            gone = next(event.name for event in events if isinstance(event, Unseated))
            return tr.say("{name} is no longer seated.", name=gone)
    if isinstance(command, PlanCommand) and seat is not None:
        return sentences([f"{code}:"], private.plan_status(ctx, seat))
    if isinstance(command, CastVote) and (vote := vote_meant(table, command)):
        return vote_line(ctx, vote)
    if voted := next((event for event in events if isinstance(event, Voted)), None):
        return lines(*(vote_line(ctx, vote) for vote in table.votes if vote.target == voted.target))
    return []


def _unseats(events: Sequence[TableEvent], player: str) -> bool:
    return any(isinstance(event, Unseated) and event.player == player for event in events)


def stand_in_account(ctx: ViewContext, events: Sequence[TableEvent]) -> Text:
    tr = ctx.tr
    report = next((event for event in events if isinstance(event, StandInReport)), None)
    if report is None:
        return []
    if not report.moves:
        return tr.say("Welcome back. The stand-in had nothing to do.")
    turns = tr.count("{n} turn", "{n} turns", report.moves)
    if not report.lives_lost:
        return tr.say("Welcome back. The stand-in took {turns} and lost nothing.", turns=turns)
    lives = game_of(ctx.table).lives_label(tr, ctx.table.options.rules, report.lives_lost)
    return tr.say("Welcome back. The stand-in took {turns} and lost {lives}.", turns=turns, lives=lives)
