"""Table talk: saying something, reacting to a reveal, and muting."""

from typing import assert_never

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
from service.table.model import Table
from service.table.names import clean_name

LONGEST_TALK = 200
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


def run(requester: Requester, table: Table, command: Talk | SendDraft | React | Mute) -> None:
    player = requester.player
    if player.id not in table.players() and not requester.is_in_group_of(table):
        _reply_alone(
            requester, refusals.refusal(requester.context.view_context(table, player), Why.NOT_SEATED)
        )
        return
    match command:
        case Talk(text):
            _say(requester, table, text)
        case SendDraft(number) if player.draft and player.draft[0] == number and player.draft[1]:
            text, player.draft = player.draft[1], (number, "")
            _say(requester, table, text)
        case SendDraft():
            _reply_alone(
                requester,
                requester.tr.say("That is sent already, or too old. /chat and your words says something."),
            )
        case React():
            _react(requester, table, command)
        case Mute():
            before = withdrawals.mutes_of(player)
            _mute_one(requester, table, command)
            withdrawals.note_mutes(requester.context, player, before)
        case _:
            assert_never(command)


def _reply_alone(requester: Requester, text: Text) -> None:
    """Answer the sender alone. Someone who typed in a group and has no private chat gets no answer."""
    if requester.tap or requester.player.reachable:
        requester.reply(text, may_post=False)


def _say(requester: Requester, table: Table, typed: str) -> None:
    tr, text = requester.tr, clean_name(typed, len(typed))
    if len(text) > LONGEST_TALK:
        _reply_alone(
            requester, tr.say("That is too long for the table: {n} characters at most.", n=LONGEST_TALK)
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


def _react(requester: Requester, table: Table, command: React) -> None:
    context, read_state = requester.context, requester.context.records.read_state(table.code)
    who = requester.player.handle
    is_known = command.reaction < len(REACTIONS) and 0 < command.reveal <= read_state.total
    if is_known and read_state.react(command.reveal, who, command.reaction):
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
    if withdrawal.subject == withdrawals.ALL_TALK:
        player.mutes_all = True
    elif withdrawal.subject not in player.muted:
        player.muted.append(withdrawal.subject)


def know_again(context: Context, player: Player, withdrawal: Withdrawal) -> None:
    if withdrawal.subject not in player.handles:
        player.former_handles = [*player.former_handles, withdrawal.subject]


def _mute_one(requester: Requester, table: Table, command: Mute) -> None:
    context, player, tr = requester.context, requester.player, requester.tr
    others = [seat for seat in table.staying() if seat.player != player.id]
    named = naming.seat_meant(requester, command.name, others)
    if named is None:
        again, people = "mute {}" if command.is_on else "unmute {}", naming.seated(others)
        can_be_asked = requester.tap or player.reachable
        if can_be_asked and not naming.asks_which(requester, command.name, people, again.format, table):
            _reply_alone(requester, tr.say("Whom? Name someone at the table, as in /mute Ben."))
        return
    seat = others[named]
    voice = (context.voice_of(context.player(seat.player)) if seat.player else seat.name).split(",")
    player.muted = [each for each in player.muted if each not in voice]
    if command.is_on and len(player.muted) >= _MOST_MUTED:
        _reply_alone(
            requester, tr.say("You have muted {n} players. /mute alone turns all talk off.", n=_MOST_MUTED)
        )
    elif command.is_on:
        player.muted.append(voice[0])
        if seat.player:
            withdrawals.note_for(context, context.player(seat.player), "known_as", voice[0])
        _reply_alone(
            requester,
            tr.say("I will pass on nothing that {name} says. /unmute undoes this.", name=seat.marked_name),
        )
    else:
        _reply_alone(requester, tr.say("You get what {name} says again.", name=seat.marked_name))
