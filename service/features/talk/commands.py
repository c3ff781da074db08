"""Table talk: saying something, reacting to a reveal, and muting."""

from msgspec import Struct

from service.app import naming, talking, withdrawals
from service.app.context import Context
from service.app.inputs import Withdrawal
from service.app.records import Player
from service.app.requester import Requester
from service.app.step import audience_of
from service.chat.buttons import loose_button
from service.chat.commands import Talk
from service.chat.narrator.talk import reaction_messages
from service.chat.text import Text, sentences
from service.chat.views import refusals
from service.chat.views.talk import REACTIONS
from service.table.events import Why
from service.table.model import Seat, Table
from service.table.names import clean_name

_MOST_MUTED = 50


class SendDraft(Struct, frozen=True):
    """The button that passes on text which was no command."""

    number: int


class React(Struct, frozen=True):
    reveal: int
    reaction: int


class Mute(Struct, frozen=True):
    is_on: bool
    name: str = ""
    """Empty for all talk."""


def _is_let_in(requester: Requester, table: Table) -> bool:
    """Whether they are at the table or in its group. If not, they are told so."""
    if requester.player.id in table.players() or requester.is_in_group_of(table):
        return True
    ctx = requester.context.view_context(table, requester.player)
    _reply_alone(requester, refusals.refusal(ctx, Why.NOT_SEATED))
    return False


def _reply_alone(requester: Requester, text: Text) -> None:
    """Answer the sender alone. Someone who typed in a group and has no private chat gets no answer."""
    if requester.tap or requester.player.reachable:
        requester.reply(text, may_post=False)


def say(requester: Requester, table: Table, command: Talk) -> None:
    tr, text = requester.tr, clean_name(command.text, len(command.text))
    if not _is_let_in(requester, table):
        return
    if len(text) > talking.LONGEST_TALK:
        _reply_alone(
            requester,
            tr.say("That is too long for the table: {n} characters at most.", n=talking.LONGEST_TALK),
        )
    elif refusal := talking.too_fast(requester):
        _reply_alone(requester, refusal)
    elif not text:
        _reply_alone(requester, tr.say("I can only pass on words."))
    else:
        talking.pass_on(requester, table, text, requester.is_in_group_of(table))
        # Someone who answers talk is in a conversation, which a receipt for each line would break up.
        if requester.tap or (requester.in_private and tr.can.edits and not requester.input.is_talk):
            requester.acknowledge(tr.say("Sent to the table."))


def send_draft(requester: Requester, table: Table, command: SendDraft) -> None:
    number, text = requester.player.draft or (0, "")
    if number != command.number or not text:
        too_late = requester.tr.say("That is sent already, or too old. /chat and your words says something.")
        _reply_alone(requester, too_late)
    elif _is_let_in(requester, table):
        requester.player.draft = number, ""
        say(requester, table, Talk(text))


def react(requester: Requester, table: Table, command: React) -> None:
    if not _is_let_in(requester, table):
        return
    context, read_state = requester.context, requester.context.records.read_state(table.code)
    is_known = command.reaction < len(REACTIONS) and 0 < command.reveal <= read_state.total
    if is_known and read_state.react(command.reveal, requester.player.handle, command.reaction):
        requester.pop_up([])
        context.send(*reaction_messages(audience_of(context, table), command.reveal))
    else:
        _reply_alone(requester, requester.tr.say("That round is too long ago."))


def mute_all(requester: Requester, command: Mute) -> None:
    player, tr, is_on = requester.player, requester.tr, command.is_on
    before = withdrawals.mutes_of(player)
    player.mutes_all, player.muted = is_on, player.muted if is_on else []
    withdrawals.note_mutes(requester.context, player, before)
    muted = tr.say("I will pass on no table talk to you, though a group's stays in the group.")
    if not is_on:
        requester.reply(tr.say("You get all table talk again."))
    elif requester.in_private and tr.can.buttons:
        requester.reply(muted, [[loose_button(tr.words("Unmute"), "unmute")]])
    else:
        requester.reply(sentences(muted, tr.say("/unmute undoes this.")))


def mute_again(context: Context, player: Player, withdrawal: Withdrawal) -> None:
    """Bring back a mute that a restore has undone."""
    if withdrawal.subject == withdrawals.ALL_TALK:
        player.mutes_all = True
    elif withdrawal.subject not in player.muted:
        player.muted.append(withdrawal.subject)


def know_again(context: Context, player: Player, withdrawal: Withdrawal) -> None:
    """After a restore, give the player back a handle that someone has muted them under."""
    if withdrawal.subject not in player.handles:
        player.former_handles = [*player.former_handles, withdrawal.subject]


def mute_one(requester: Requester, table: Table, command: Mute) -> None:
    if not _is_let_in(requester, table):
        return
    player, tr = requester.player, requester.tr
    others = [seat for seat in table.staying() if seat.player != player.id]
    if (named := naming.seat_meant(requester, command.name, others)) is not None:
        before = withdrawals.mutes_of(player)
        _reply_alone(requester, _change_mute(requester, others[named], command.is_on))
        withdrawals.note_mutes(requester.context, player, before)
    elif requester.tap or player.reachable:
        again = "mute {}" if command.is_on else "unmute {}"
        if not naming.asks_which(requester, command.name, naming.seated(others), again.format, table):
            _reply_alone(requester, tr.say("Whom? Name someone at the table, as in /mute Ben."))


def _change_mute(requester: Requester, seat: Seat, is_on: bool) -> Text:
    """Mute or unmute whoever has that seat. Returns the answer."""
    context, player, tr = requester.context, requester.player, requester.tr
    voice = (context.voice_of(context.player(seat.player)) if seat.player else seat.name).split(",")
    player.muted = [each for each in player.muted if each not in voice]
    if not is_on:
        return tr.say("You get what {name} says again.", name=seat.marked_name)
    if len(player.muted) >= _MOST_MUTED:
        return tr.say("You have muted {n} players. /mute alone turns all talk off.", n=_MOST_MUTED)
    player.muted.append(voice[0])
    if seat.player:
        withdrawals.note_for(context, context.player(seat.player), "known_as", voice[0])
    return tr.say("I will pass on nothing that {name} says. /unmute undoes this.", name=seat.marked_name)
