"""Table talk, reactions and muting. None of it passes the referee or enters a game's history."""

from service.app.context import Context
from service.app.feature import CommandSpec, Feature, Step
from service.chat.commands import Command, Talk
from service.chat.parser import words
from service.chat.parser.spelling import fold
from service.chat.parser.vocabulary import TextReader, Word, numbers_only, with_table_code
from service.chat.translator import later
from service.features.talk import commands
from service.features.talk.commands import Mute, React, SendDraft
from service.table.commands import Signal
from service.table.model import Table
from service.table.names import names_starting


def _mute_reader(is_on: bool) -> TextReader:
    def read(value: str, is_meant: bool) -> Mute | None:
        name = "" if fold(value) in words.OFF | words.ALL else value
        return Mute(is_on and fold(value) not in words.OFF, name) if is_meant else None

    return with_table_code(read)


def _any_table(table: Table, player: str, command: Command) -> bool:
    """Whose turn it is says nothing of whom the words are for."""
    return True


def _seats_the_muted(table: Table, player: str, command: Mute) -> bool:
    others = [seat.name for seat in table.staying() if seat.player != player]
    return bool(names_starting(command.name, others))


def _drop_forgotten_talk(context: Context, step: Step) -> None:
    if step.order.command is Signal.FORGOTTEN and step.order.player:
        context.records.read_state(step.table.code).forget_talk(step.order.name)


# The parser itself takes all that follows this word as talk, before it tries any other reading.
_CHAT = Word(
    later("/chat"),
    usage=later("Put your words after it, as in /chat nice bluff."),
    help=later("Say something to the table"),
    topic="friends",
)
_MUTE = Word(later("/mute"), text=_mute_reader(True), help=later("Turn talk off"), topic="friends")
_UNMUTE = Word(later("/unmute"), text=_mute_reader(False), help=later("Turn talk on"), topic="friends")
_SEND = Word("/send", phrase=numbers_only(SendDraft, 1), manner="button")
_REACT = Word("/react", phrase=numbers_only(React, 2), manner="button")

FEATURE = Feature(
    commands=[
        CommandSpec(Talk, [_CHAT], at_table=commands.say, fits=_any_table, seeks="replied_to"),
        CommandSpec(SendDraft, [_SEND], at_table=commands.send_draft, fits=_any_table),
        CommandSpec(React, [_REACT], at_table=commands.react),
        CommandSpec(
            Mute,
            [_MUTE, _UNMUTE],
            run=commands.mute_all,
            at_table=commands.mute_one,
            needs_table=lambda requester, command: bool(command.name),
            fits=_seats_the_muted,
            seeks="shown",
        ),
    ],
    after_step=_drop_forgotten_talk,
    reapply={"muted": commands.mute_again, "known_as": commands.know_again},
)
