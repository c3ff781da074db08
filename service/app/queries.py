"""Commands that only look: help, rules, standings, the table, my dice."""

from service.app import replays
from service.app.requester import Requester
from service.app.stats import show_stats
from service.app.table_step import ask_referee, tell
from service.chat.commands import Show
from service.chat.narrator.audience import Reply
from service.chat.text import lines, paragraphs
from service.chat.view_context import ViewContext
from service.chat.views import glossary, guides, lobby, menus, private, refusals, table_list, teaching
from service.chat.views.game_list import game_commands
from service.chat.views.recap import recap
from service.games import GAMES, game_of
from service.table.commands import Signal
from service.table.events import Redraw, Why
from service.table.model import Table
from service.table.ruling import Order


def show_without_table(requester: Requester, command: Show) -> bool:
    """False if the command is one for a table."""
    tr, player = requester.tr, requester.player
    may_post = not player.is_stranger
    match command.what:
        case "start":
            _welcome(requester)
        case "help":
            requester.reply_in_place(guides.help_text(tr))
        case "games":
            _list_games(requester)
        case "stats":
            show_stats(requester, command.rival)
        case "rules" if command.game:
            requester.reply_in_place(guides.rules_text(tr, GAMES[command.game].defaults), may_post=may_post)
        case "rules" if not _has_a_table(requester) and (meaning := glossary.meaning(tr, command.term, None)):
            requester.reply_in_place(meaning, may_post=may_post)
        case "rules" if not _has_a_table(requester):
            every = paragraphs(*(guides.rules_text(tr, game.defaults) for game in GAMES.values()))
            requester.reply_in_place(guides.which_rules(tr) if tr.can.metered else every, may_post=may_post)
        case _:
            return False
    return True


def _has_a_table(requester: Requester) -> bool:
    if requester.input.target or requester.input.table or requester.parsed.code:
        return True
    return bool(requester.player.tables) if requester.in_private else requester.group_table is not None


def _welcome(requester: Requester) -> None:
    tr, player = requester.tr, requester.player
    if not (requester.in_private and player.tables):
        requester.reply_in_place(guides.welcome(tr, not requester.in_private), menus.new_game_keyboard(tr))
        return
    requester.reply(tr.say("From now on, your dice and your turns come here, in private."))
    requester.context.signal_seats(player.tables, player, Signal.LOOK)


def _list_games(requester: Requester) -> None:
    tr, player = requester.tr, requester.player
    contexts = [
        requester.context.view_context(table, player) for table in requester.context.tables_of(player)
    ]
    if not contexts:
        requester.reply(tr.say("You are not at any table. {games} opens one.", games=game_commands(tr)))
    elif player.reachable:
        requester.reply(table_list.table_list(contexts, player.id), table_list.table_buttons(contexts))
    else:
        # A code lets anyone in, so the list is not for a group's eyes.
        requester.reply(requester.open_private_chat())


def show_at_table(requester: Requester, table: Table, command: Show) -> None:
    ctx, seat = requester.context.view_context(table, requester.player), table.seat_of(requester.player.id)
    tr = ctx.tr
    if command.what == "status":
        _show_status(requester, ctx)
    elif command.what == "verify":
        replays.show_proof(requester, table)
    elif command.what == "replay" and table.game:
        replays.show_replay(requester, table, command.page)
    elif command.what == "rules" and (meaning := glossary.meaning(tr, command.term, table.options)):
        requester.reply_in_place(meaning)
    elif command.what == "rules":
        _show_rules(requester, table, may_post=seat is not None and not table.ending)
    elif command.what == "options" and table.status == "lobby" and requester.input.target:
        _toggle_options(requester, ctx)
    elif command.what == "options":
        requester.reply(lobby.options_help(ctx), may_post=False)
    elif (why := _cannot_look(table, seat)) or seat is None:
        requester.reply(refusals.refusal(ctx, why or Why.NOT_SEATED), may_post=False)
    elif command.what == "odds" and not table.lives[seat]:
        requester.reply(refusals.refusal(ctx, Why.OUT), may_post=False)
    elif command.what == "dice":
        requester.reply_in_secret(private.dice_report(ctx, seat), private.tap_my_dice(requester.tr))
    elif command.what == "odds":
        instead = tr.say("Tap Odds on the card, and only you will see them.")
        requester.reply_in_secret(teaching.odds(ctx, seat), instead)
    elif requester.player.reachable:
        how = menus.plan_buttons_help(tr) if tr.can.buttons else None
        text = lines(how, menus.plan_help(ctx), private.plan_status(ctx, seat))
        requester.reply(text, menus.more_keyboard(ctx))
    else:
        # This goes to the group, which must not learn that they are thinking of a plan.
        text = lines(menus.plan_buttons_help(tr), tr.say("Only you will see what you tap here."))
        requester.reply(text, menus.more_keyboard(ctx))


def repost_card(requester: Requester, table: Table) -> None:
    """A player who types for it always gets it. Taps and onlookers could flood the group."""
    is_typed_by_player = requester.player.id in table.players() and not requester.tap
    if not (
        is_typed_by_player
        or requester.context.records.read_state(table.code).may_repost(requester.context.now)
    ):
        return
    table, events = ask_referee(
        requester.context, table, Order(Signal.LOOK, requester.player.id, arrived=requester.context.arrived)
    )
    tell(requester.context, table, [*events, Redraw(fresh=True)])


def _show_rules(requester: Requester, table: Table, may_post: bool) -> None:
    tr = requester.tr
    if not requester.tap or requester.player.reachable:
        requester.reply_in_place(guides.rules_text(tr, table.options), may_post=may_post)
    elif may_post:
        if requester.context.records.read_state(table.code).may_post_rules():
            requester.post(guides.rules_text(tr, table.options))
        posted = tr.say("I have posted the rules in this chat.")
        requester.pop_up(lines(posted, requester.open_private_chat()), alert=True)
    else:
        # An onlooker's taps must not flood the group, and a pop-up has room for one sentence.
        requester.pop_up(lines(tr.say(game_of(table).pitch), requester.open_private_chat()), alert=True)


def _show_status(requester: Requester, ctx: ViewContext) -> None:
    context, player, table = requester.context, requester.player, ctx.table
    if table.ending:
        requester.reply(recap(ctx), may_post=False)
    elif requester.is_in_group_of(table) and not requester.tap:
        repost_card(requester, table)
    elif table.seat_of(player.id) is None or not player.reachable:
        text = private.status(ctx, None) if table.game else lobby.lobby_text(ctx, zone_unknown=False)
        requester.reply(text, may_post=False)
    else:
        requester.pop_up([])
        table, events = ask_referee(context, table, Order(Signal.LOOK, player.id, arrived=context.arrived))
        tell(context, table, events, Reply(player.id, [], in_private=True, wants_table=True))


def _toggle_options(requester: Requester, ctx: ViewContext) -> None:
    if ctx.table.seat_of(requester.player.id) is None:
        requester.reply(refusals.refusal(ctx, Why.NOT_SEATED), may_post=False)
        return
    ctx.read_state.toggle_options()
    requester.pop_up([])
    tell(requester.context, ctx.table, [Redraw()])


def listen(requester: Requester, table: Table) -> None:
    """With `norepeat`, each seat may hear the standing claim once."""
    ctx, seat = requester.context.view_context(table, requester.player), table.seat_of(requester.player.id)
    if (why := _cannot_look(table, seat)) or seat is None:
        requester.reply(refusals.refusal(ctx, why or Why.NOT_SEATED), may_post=False)
    elif not (ctx.hides_claims and ctx.public.claims):
        requester.reply(refusals.refusal(ctx, Why.NOTHING_TO_REPEAT))
    elif seat in ctx.read_state.listened:
        requester.reply(ctx.tr.say("You have heard this claim. /again asks its maker to repeat it."))
    else:
        if requester.tap or requester.player.reachable:
            ctx.read_state.listen(seat)
        claim = game_of(table).situation(ctx, with_claim=True)
        requester.reply_in_secret(claim, ctx.tr.say("Tap Listen on the card."))


def _cannot_look(table: Table, seat: int | None) -> Why | None:
    if table.ending:
        return Why.FINISHED
    if seat is None:
        return Why.NOT_SEATED
    return None if table.game else Why.NOT_BEGUN
