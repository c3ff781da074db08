"""Opting out in one's own words, and back in. A carrier's bare keywords arrive as a `ReachChange`."""

from service.app import reachability, unlinking, withdrawals
from service.app.context import Context
from service.app.inputs import PlayerInput, ReachChange, Withdrawal
from service.app.requester import Requester
from service.chat.messages import Post
from service.chat.narrator.notices import Notice
from service.chat.parser import command_form
from service.chat.parser.words import OPT_IN_KEYWORDS
from service.chat.text import sentences
from service.chat.translator import Translator
from service.table.commands import Signal


def opt_out(requester: Requester) -> None:
    context, tr, address = requester.context, requester.tr, requester.input.sender
    done = tr.say("You will get no more messages from me.")
    seats = tr.say("A stand-in plays for you.") if requester.player.tables else None
    undo = tr.say("Send START to undo this.") if tr.can.metered else tr.say("/start undoes this.")
    context.send(Post(to=address, text=sentences(done, seats, undo), confirms_opt_out=True))
    reachability.note_player(context, ReachChange(address=address, state="opted_out"))


def give_up_number(requester: Requester) -> None:
    """A linked number has a new owner, who has said so."""

    def news(tr: Translator, device: str) -> Notice:
        return Notice(tr.say('Your {device} answered "wrong number", so I have unlinked it.', device=device))

    unlinking.unlink_in_hand(requester, requester.tr.say("You will get no more messages from me."), news)


def is_only_an_opt_in(context: Context, said: PlayerInput) -> bool:
    """A bare YES or START by text is also a carrier's keyword, which follows as a `ReachChange`.

    From a stranger, or someone whom we could not text, it means nothing more.
    """
    if said.text.strip().lower() not in OPT_IN_KEYWORDS:
        return False
    if not context.deployment.channel(said.sender).capabilities.metered:
        return False
    player = context.known_player_at(said.sender)
    if player is None or player.device(said.sender).reachable is False:
        return True
    return player.is_stranger and player.question is None


def opt_in_by_command(context: Context, said: PlayerInput) -> None:
    """Where no carrier keeps the list, a slash command or a tap in private asks for our messages again."""
    if said.group or not context.has_opted_out(said.sender):
        return
    is_command = said.tap or command_form(said.text) == "slash" or said.text.strip().lower() == "start"
    if is_command and not context.deployment.channel(said.sender).capabilities.metered:
        reachability.note_player(context, ReachChange(address=said.sender, state="opted_in"))


def reapply(context: Context, withdrawal: Withdrawal) -> None:
    """Do again what a restore has undone. It is on the list already, so it is not noted anew."""
    what, address, noted = withdrawal.what, withdrawal.address, len(context.effects.withdrawals)
    player = context.known_player_at(address) if address else None
    if player is None:
        # The restored store has never met them, so it keeps this under their hash until they come.
        if what == "opted_out":
            context.player(withdrawal.who).opted_out = True
        elif what in ("muted", "known_as"):
            context.features.reapply[what](context, context.player(withdrawal.who), withdrawal)
        elif what == "forgotten" and (trace := context.records.player(withdrawal.who)):
            trace.mutes_all, trace.muted, trace.former_handles = False, [], []
    elif what == "opted_out":
        reachability.note_player(context, ReachChange(address=address, state="opted_out"))
    elif what in ("left", "away"):
        codes = [t.code for t in context.tables_of(player) if withdrawals.subject_of(t) == withdrawal.subject]
        player.away |= what == "away" and bool(codes)
        context.signal_seats(codes, player, Signal.AWAY if what == "away" else Signal.LEFT_GROUP)
    else:
        # If the devices that stayed were linked since the backup, no device is left that may be this player.
        is_last = what == "unlinked" and all(
            address in (each.address, each.part_of) for each in player.devices
        )
        context.features.reapply["forgotten" if is_last else what](context, player, withdrawal)
    del context.effects.withdrawals[noted:]
