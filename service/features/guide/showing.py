"""Commands that only look: help, rules, the table, my dice."""

from collections.abc import Callable

from msgspec import Struct

from service.app.requester import Requester
from service.app.step import ask_referee, repost_card, tell
from service.chat.commands import Show
from service.chat.narrator.audience import Reply
from service.chat.text import Text, lines, paragraphs
from service.chat.translator import Translator
from service.chat.view_context import ViewContext
from service.chat.views import guides, lobby, menus, private, refusals, table_list
from service.chat.views.game_list import game_commands
from service.chat.views.options import options_help
from service.chat.views.recap import recap
from service.features.guide import glossary
from service.features.guide.help import help_page
from service.games import DEFAULT_GAME, GAMES, game_of
from service.table.commands import Listen, Signal
from service.table.events import Redraw, Why
from service.table.model import Table
from service.table.ruling import Order


class Ranking(Struct, frozen=True):
    """A question such as `does 54 beat 11?`."""


class AllOptions(Struct, frozen=True):
    """The button under a lobby's presets."""


def needs_table(requester: Requester, command: Show) -> bool:
    if command.what == "rules":
        return not command.game and _has_a_table(requester)
    return command.what not in ("start", "help", "games")


def show(requester: Requester, command: Show) -> None:
    if command.what == "start":
        _welcome(requester)
    elif command.what == "help":
        requester.reply_in_place(*help_page(requester.tr, command.term), may_post=False)
    elif command.what == "games":
        _list_games(requester)
    else:
        requester.reply_in_place(
            _general_rules(requester.tr, command), may_post=not requester.player.is_stranger
        )


def _general_rules(tr: Translator, command: Show) -> Text:
    """The rules of the game that is named, the meaning of a term, or else every game's rules."""
    if command.game:
        return guides.rules_text(tr, GAMES[command.game].defaults)
    if meaning := glossary.meaning(tr, command.term, None):
        return meaning
    if tr.can.metered:
        commands = tr.either([f"{tr.command('rules')} {name}" for name in GAMES])
        return tr.say("Which game? Send {commands}.", commands=commands)
    return paragraphs(*(guides.rules_text(tr, game.defaults) for game in GAMES.values()))


def show_ranking(requester: Requester, command: Ranking) -> None:
    tables = requester.waiting_tables or requester.tables_in_hand
    options = tables[0].options if tables else GAMES[DEFAULT_GAME].defaults
    requester.reply_in_place(GAMES[options.rules.name].ranking(requester.tr, options.rules))


def _has_a_table(requester: Requester) -> bool:
    if requester.input.target or requester.input.table or requester.parsed.code:
        return True
    return bool(requester.player.tables) if requester.in_private else requester.group_table is not None


def _welcome(requester: Requester) -> None:
    tr, player = requester.tr, requester.player
    if not (requester.in_private and player.tables):
        text, buttons = guides.welcome(tr, not requester.in_private), menus.new_game_keyboard(tr)
        if requester.in_private:
            channel = requester.context.deployment.channel(player.address)
            text, buttons = lines(text, guides.inline_hint(tr, channel)), buttons + guides.add_me(tr, channel)
        requester.reply_in_place(text, buttons)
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
    elif command.what == "rules" and (meaning := glossary.meaning(tr, command.term, table.options)):
        requester.reply_in_place(meaning)
    elif command.what == "rules":
        _show_rules(requester, table, may_post=seat is not None and not table.ending)
    elif command.what == "options" and table.status == "lobby" and requester.input.target:
        _redraw_options(requester, ctx, ctx.read_state.toggle_options)
    elif command.what == "options":
        requester.reply(options_help(ctx), may_post=False)
    elif (why := refusals.why_no_dice(table, seat)) or seat is None:
        requester.reply(refusals.refusal(ctx, why or Why.NOT_SEATED), may_post=False)
    elif command.what == "odds" and not table.lives[seat]:
        requester.reply(refusals.refusal(ctx, Why.OUT), may_post=False)
    elif command.what == "dice":
        requester.reply_in_secret(private.dice_report(ctx, seat), private.tap_my_dice(requester.tr))
    elif command.what == "odds":
        instead = tr.say("Tap Odds on the card, and only you will see them.")
        requester.reply_in_secret(private.odds(ctx, seat), instead)
    elif requester.player.reachable:
        how = menus.plan_buttons_help(tr) if requester.is_button else menus.plan_help(ctx)
        requester.reply(lines(how, private.plan_status(ctx, seat)), menus.more_keyboard(ctx))
    else:
        # This goes to the group, which must not learn that they are thinking of a plan.
        text = lines(menus.plan_buttons_help(tr), tr.say("Only you will see what you tap here."))
        requester.reply(text, menus.more_keyboard(ctx))


def _show_rules(requester: Requester, table: Table, may_post: bool) -> None:
    tr = requester.tr
    if not requester.tap or requester.player.reachable:
        requester.reply_in_place(guides.rules_at(tr, table), may_post=may_post)
        return
    requester.pop_up(game_of(table).rules_in_brief(tr, table.options.rules), alert=True)
    # The full rules are posted once at most, so that taps cannot flood the group.
    state = requester.context.records.read_state(table.code)
    if may_post and not requester.is_inline and state.may_post_rules():
        requester.post(guides.rules_at(tr, table))


def _show_status(requester: Requester, ctx: ViewContext) -> None:
    context, player, table = requester.context, requester.player, ctx.table
    if table.ending:
        requester.reply(recap(ctx), may_post=False)
    elif requester.is_in_group_of(table) and not requester.tap:
        repost_card(requester, table)
    elif table.seat_of(player.id) is None or not player.reachable:
        text = private.status(ctx, None) if table.game else lobby.lobby_text(ctx)
        requester.reply(text, may_post=False)
    else:
        requester.pop_up([])
        table, events = ask_referee(context, table, Order(Signal.LOOK, player.id, arrived=context.arrived))
        tell(context, table, events, Reply(player.id, [], in_private=True, wants_table=True))


def show_all_options(requester: Requester, table: Table, command: AllOptions) -> None:
    ctx = requester.context.view_context(table, requester.player)
    if table.status == "lobby":
        _redraw_options(requester, ctx, ctx.read_state.open_all_options)
    else:
        requester.reply(
            refusals.refusal(ctx, Why.FINISHED if table.ending else Why.ALREADY_BEGUN), may_post=False
        )


def _redraw_options(requester: Requester, ctx: ViewContext, change: Callable[[], None]) -> None:
    if ctx.table.seat_of(requester.player.id) is None:
        requester.reply(refusals.refusal(ctx, Why.NOT_SEATED), may_post=False)
        return
    change()
    requester.pop_up([])
    tell(requester.context, ctx.table, [Redraw()])


def listen(requester: Requester, table: Table, command: Listen) -> None:
    """With `norepeat`, each seat may hear the standing claim once."""
    ctx, seat = requester.context.view_context(table, requester.player), table.seat_of(requester.player.id)
    if (why := refusals.why_no_dice(table, seat)) or seat is None:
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
