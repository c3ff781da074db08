"""Requests that only look."""

from engine.games import DEFAULT_RULES
from engine.mia import MiaView
from service.chat.parser import parse
from service.chat.requests import Show
from service.chat.text import Text, lines, paragraphs
from service.chat.views import guides, lobby, menus, mia, overview, private, refusals
from service.chat.views.scene import Scene
from service.desk import routing
from service.desk.callers import Caller
from service.desk.inputs import ForSeat
from service.desk.standings import score
from service.table.events import Why
from service.table.model import Table
from service.table.options import Options


def show_without_table(caller: Caller, request: Show) -> bool:
    """False if the request is one for a table."""
    voice, player = caller.voice, caller.player
    may_post = not player.is_stranger
    match request.what:
        case "start":
            _welcome(caller)
        case "help":
            caller.announce(guides.help_text(voice))
        case "games":
            _list_games(caller)
        case "stats" if caller.in_private:
            caller.reply(overview.own_record(voice, score(player.standing)))
        case "stats":
            standings = caller.group.standings.values() if caller.group else ()
            is_ranked = caller.group is not None and player.id in caller.group.standings
            caller.announce(overview.standings(voice, list(map(score, standings))), may_post=is_ranked)
        case "rules" if request.game:
            caller.announce(guides.rules_text(voice, Options(DEFAULT_RULES[request.game])), may_post=may_post)
        case "rules" if not _has_a_table(caller):
            both = (guides.rules_text(voice, Options(rules)) for rules in DEFAULT_RULES.values())
            choose = voice.say("Which game? Send /rules mia or /rules liars.")
            caller.announce(choose if voice.by_text else paragraphs(*both), may_post=may_post)
        case _:
            return False
    return True


def _has_a_table(caller: Caller) -> bool:
    if caller.said.target or parse(caller.said.text).code:
        return True
    return bool(caller.player.tables) if caller.in_private else routing.group_table(caller) is not None


def _welcome(caller: Caller) -> None:
    voice, player = caller.voice, caller.player
    if not (caller.in_private and player.tables):
        caller.announce(guides.welcome(voice, not caller.in_private), menus.new_game_keyboard(voice))
        return
    caller.reply(voice.say("From now on, your dice and your turns come here, in private."))
    for code in player.tables:
        caller.desk.forward(code, ForSeat(player=player.id, what="reached"))


def _list_games(caller: Caller) -> None:
    voice, player = caller.voice, caller.player
    scenes = [caller.desk.scene(table, player) for table in caller.desk.tables_of(player)]
    if not scenes:
        caller.reply(voice.say("You are not at any table. /mia or /liars opens one."))
    elif player.reachable:
        caller.reply(overview.table_list(scenes, player.id), overview.table_buttons(scenes))
    else:
        # A code lets anyone in, so the list is not for a group's eyes.
        caller.reply(caller.open_private_chat())


def show_at_table(caller: Caller, table: Table, request: Show) -> None:
    """Answer any `Show` that changes nothing on the card."""
    scene, seat = caller.desk.scene(table, caller.player), table.seat_of(caller.player.id)
    voice = scene.voice
    if request.what == "rules":
        caller.announce(
            guides.rules_text(voice, table.options), may_post=seat is not None and not table.ending
        )
    elif request.what == "options":
        caller.reply(lobby.options_help(scene), may_post=False)
    elif (why := _cannot_look(table, seat)) or seat is None:
        caller.reply(refusals.refusal(scene, why or Why.NOT_SEATED), may_post=False)
    elif request.what == "dice":
        caller.confide(private.dice_report(scene, seat), tap_my_dice(caller))
    elif caller.player.reachable:
        caller.reply(
            lines(menus.plan_help(scene), private.plan_status(scene, seat)), menus.more_keyboard(scene)
        )
    else:
        # This goes to the group, which must not learn that they are thinking of a plan.
        caller.reply(voice.say("Only you will see what you tap here."), menus.more_keyboard(scene))


def tap_my_dice(caller: Caller) -> Text:
    return caller.voice.say("Tap My dice on the card, and only you will see them.")


def listen(caller: Caller, table: Table) -> None:
    """With `norepeat`, each seat may hear the standing claim once."""
    scene, seat = caller.desk.scene(table, caller.player), table.seat_of(caller.player.id)
    voice = scene.voice
    if (why := _cannot_look(table, seat)) or seat is None:
        caller.reply(refusals.refusal(scene, why or Why.NOT_SEATED), may_post=False)
    elif not (claim := _standing_claim(scene)):
        caller.reply(refusals.refusal(scene, Why.NOTHING_TO_REPEAT))
    elif seat in table.telling.listened:
        caller.reply(voice.say("You have heard this claim. /again asks its maker to repeat it."))
    else:
        if caller.said.tap or caller.player.reachable:
            table.telling.listened.append(seat)
        caller.confide(claim, voice.say("Tap Listen on the card."))


def _standing_claim(scene: Scene) -> Text:
    return (
        mia.situation(scene, with_claim=True)
        if isinstance(scene.public, MiaView) and scene.hides_claims
        else []
    )


def _cannot_look(table: Table, seat: int | None) -> Why | None:
    if table.ending:
        return Why.FINISHED
    if seat is None:
        return Why.NOT_SEATED
    return None if table.game else Why.NOT_BEGUN
