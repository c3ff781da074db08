"""Requests that only look."""

from engine.games import DEFAULT_RULES
from engine.mia import MiaView
from service.app import routing
from service.app.inputs import SeatSignal
from service.app.requester import Requester
from service.app.standings import score
from service.chat.commands import Show
from service.chat.parser import parse
from service.chat.text import Text, lines, paragraphs
from service.chat.view_context import ViewContext
from service.chat.views import guides, lobby, menus, overview, private, refusals
from service.games import mia
from service.table.events import Why
from service.table.model import Table
from service.table.options import Options


def show_without_table(requester: Requester, request: Show) -> bool:
    """False if the request is one for a table."""
    tr, player = requester.tr, requester.player
    may_post = not player.is_stranger
    match request.what:
        case "start":
            _welcome(requester)
        case "help":
            requester.announce(guides.help_text(tr))
        case "games":
            _list_games(requester)
        case "stats" if requester.in_private:
            requester.reply(overview.own_record(tr, score(player.standing)))
        case "stats":
            standings = requester.group.standings.values() if requester.group else ()
            is_ranked = requester.group is not None and player.id in requester.group.standings
            requester.announce(overview.standings(tr, list(map(score, standings))), may_post=is_ranked)
        case "rules" if request.game:
            requester.announce(guides.rules_text(tr, Options(DEFAULT_RULES[request.game])), may_post=may_post)
        case "rules" if not _has_a_table(requester):
            both = (guides.rules_text(tr, Options(rules)) for rules in DEFAULT_RULES.values())
            choose = tr.say("Which game? Send /rules mia or /rules liars.")
            requester.announce(choose if tr.can.metered else paragraphs(*both), may_post=may_post)
        case _:
            return False
    return True


def _has_a_table(requester: Requester) -> bool:
    if requester.said.target or parse(requester.said.text).code:
        return True
    return (
        bool(requester.player.tables) if requester.in_private else routing.group_table(requester) is not None
    )


def _welcome(requester: Requester) -> None:
    tr, player = requester.tr, requester.player
    if not (requester.in_private and player.tables):
        requester.announce(guides.welcome(tr, not requester.in_private), menus.new_game_keyboard(tr))
        return
    requester.reply(tr.say("From now on, your dice and your turns come here, in private."))
    for code in player.tables:
        requester.context.forward(code, SeatSignal(player=player.id, what="reached"))


def _list_games(requester: Requester) -> None:
    tr, player = requester.tr, requester.player
    contexts = [requester.context.ctx(table, player) for table in requester.context.tables_of(player)]
    if not contexts:
        requester.reply(tr.say("You are not at any table. /mia or /liars opens one."))
    elif player.reachable:
        requester.reply(overview.table_list(contexts, player.id), overview.table_buttons(contexts))
    else:
        # A code lets anyone in, so the list is not for a group's eyes.
        requester.reply(requester.open_private_chat())


def show_at_table(requester: Requester, table: Table, request: Show) -> None:
    """Answer any `Show` that changes nothing on the card."""
    ctx, seat = requester.context.ctx(table, requester.player), table.seat_of(requester.player.id)
    tr = ctx.tr
    if request.what == "rules":
        requester.announce(
            guides.rules_text(tr, table.options), may_post=seat is not None and not table.ending
        )
    elif request.what == "options":
        requester.reply(lobby.options_help(ctx), may_post=False)
    elif (why := _cannot_look(table, seat)) or seat is None:
        requester.reply(refusals.refusal(ctx, why or Why.NOT_SEATED), may_post=False)
    elif request.what == "dice":
        requester.confide(private.dice_report(ctx, seat), tap_my_dice(requester))
    elif requester.player.reachable:
        requester.reply(lines(menus.plan_help(ctx), private.plan_status(ctx, seat)), menus.more_keyboard(ctx))
    else:
        # This goes to the group, which must not learn that they are thinking of a plan.
        requester.reply(tr.say("Only you will see what you tap here."), menus.more_keyboard(ctx))


def tap_my_dice(requester: Requester) -> Text:
    return requester.tr.say("Tap My dice on the card, and only you will see them.")


def listen(requester: Requester, table: Table) -> None:
    """With `norepeat`, each seat may hear the standing claim once."""
    ctx, seat = requester.context.ctx(table, requester.player), table.seat_of(requester.player.id)
    tr = ctx.tr
    if (why := _cannot_look(table, seat)) or seat is None:
        requester.reply(refusals.refusal(ctx, why or Why.NOT_SEATED), may_post=False)
    elif not (claim := _standing_claim(ctx)):
        requester.reply(refusals.refusal(ctx, Why.NOTHING_TO_REPEAT))
    elif seat in table.telling.listened:
        requester.reply(tr.say("You have heard this claim. /again asks its maker to repeat it."))
    else:
        if requester.said.tap or requester.player.reachable:
            table.telling.listened.append(seat)
        requester.confide(claim, tr.say("Tap Listen on the card."))


def _standing_claim(ctx: ViewContext) -> Text:
    return mia.situation(ctx, with_claim=True) if isinstance(ctx.public, MiaView) and ctx.hides_claims else []


def _cannot_look(table: Table, seat: int | None) -> Why | None:
    if table.ending:
        return Why.FINISHED
    if seat is None:
        return Why.NOT_SEATED
    return None if table.game else Why.NOT_BEGUN
