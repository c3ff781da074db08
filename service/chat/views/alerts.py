"""What has happened to one player, said to them: in their news, as an alert on a screen, or in a push."""

from engine.events import KnockedOut, Penalised
from service.chat.buttons import Keyboard
from service.chat.text import Text
from service.chat.translator import Translator, later
from service.chat.view_context import ViewContext
from service.chat.views.options import rules_in_force
from service.games import game_of
from service.table.events import (
    EndedBy,
    Finished,
    GotThrough,
    Nudge,
    OptionsChanged,
    PlanEnded,
    TableEvent,
    TimedOut,
    TurnNotice,
    Voted,
)
from service.table.model import Table

_HEADLINES: dict[type, str] = {
    TurnNotice: later("It is your turn at table {code}."),
    Nudge: later("It is your turn at table {code}."),
    TimedOut: later("You ran out of time at table {code}."),
    Penalised: later("You lost a life at table {code}."),
    KnockedOut: later("You are out at table {code}."),
    Voted: later("There is a vote at table {code}."),
    Finished: later("The game at table {code} is over."),
}
_ANY_OTHER = later("Table {code} needs you.")


def headline(tr: Translator, table: Table, event: TableEvent) -> Text:
    """For a push. It may show on a locked screen, so it holds no dice and no names."""
    return tr.say(_HEADLINES.get(type(event), _ANY_OTHER), code=table.code)


def own_news(ctx: ViewContext, seat: int, event: TableEvent) -> Text:
    """The event as it is said to that seat. Empty if it did not happen to them."""
    tr = ctx.tr
    match event:
        case TimedOut() if event.seat == seat:
            return tr.say("⏰ You ran out of time, so a stand-in takes the seat.")
        case Penalised() if event.seat == seat:
            return tr.say("⏰ You ran out of time and lose a life.")
        case KnockedOut() if event.seat == seat:
            return tr.say("💀 You are out. You can still watch and talk.")
        case Voted() if event.target == seat:
            return tr.say("🗳 {name} votes to remove you.", name=ctx.name(event.seat))
        case GotThrough() if event.seat == seat:
            claim = game_of(ctx.table).claim_label(tr, event.claim)
            return tr.say("🎭 Your {claim} bluff got through.", claim=claim)
        case PlanEnded(has_moved=True) if event.seat == seat:
            return tr.say("Your plan has made its move.")
        case PlanEnded() if event.seat == seat:
            return tr.say("Your plan has lapsed, as its round is over.")
    return []


def got_through(ctx: ViewContext, seat: int) -> Text:
    """That the seat's last bluff was believed, if it has yet to hear so. From now on it counts as heard."""
    claim = ctx.read_state.believed.pop(seat, None)
    return own_news(ctx, seat, GotThrough(seat, claim)) if claim and not ctx.table.ending else []


def way_back(ctx: ViewContext) -> Keyboard:
    return [[ctx.button(ctx.tr.words("I'm back"), "back", "success")]]


def removed(tr: Translator, table: Table) -> Text:
    return tr.say("You were removed from table {code}.", code=table.code)


def table_change(ctx: ViewContext, event: OptionsChanged | EndedBy) -> Text:
    tr, name = ctx.tr, ctx.name(event.seat)
    if isinstance(event, OptionsChanged):
        rules = rules_in_force(tr, ctx.table.options)
        return tr.say("{name} has changed the options: {rules}.", name=name, rules=rules)
    if event.by_vote:
        return tr.say("The game was ended by vote. {name} cast the last one.", name=name)
    return tr.say("{name} has ended table {code}.", name=name, code=ctx.table.code)


def options_now(ctx: ViewContext) -> Text:
    return ctx.tr.say("New options: {rules}.", rules=rules_in_force(ctx.tr, ctx.table.options))
