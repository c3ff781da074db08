"""Table talk, reactions and muting. None of it passes the referee or enters a game's history."""

from functools import partial

from service.app.context import Context
from service.app.feature import CommandSpec, Feature, Step
from service.chat.commands import Command, Talk
from service.chat.parser import words
from service.chat.parser.spelling import fold
from service.chat.parser.vocabulary import Word, numbers_only, with_table_code
from service.chat.translator import later
from service.features.talk.commands import Mute, React, SendDraft, know_again, mute_again, mute_all, run
from service.table.commands import Signal
from service.table.model import Table
from service.table.names import names_starting


def _read_mute(is_on: bool, value: str, is_meant: bool) -> Mute | None:
    name = "" if fold(value) in words.OFF | words.ALL else value
    return Mute(is_on and fold(value) not in words.OFF, name) if is_meant else None


def _any_table(table: Table, player: str, command: Command) -> bool:
    """Whose turn it is says nothing of whom the words are for."""
    return True


def _seats_the_muted(table: Table, player: str, command: Mute) -> bool:
    return bool(
        names_starting(command.name, [seat.name for seat in table.staying() if seat.player != player])
    )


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
_MUTE_WORDS = [
    Word(
        later("/mute"),
        text=with_table_code(partial(_read_mute, True)),
        help=later("Turn talk off"),
        topic="friends",
    ),
    Word(
        later("/unmute"),
        text=with_table_code(partial(_read_mute, False)),
        help=later("Turn talk on"),
        topic="friends",
    ),
]

FEATURE = Feature(
    commands=[
        CommandSpec(Talk, [_CHAT], at_table=run, fits=_any_table, seeks="replied_to"),
        CommandSpec(
            SendDraft,
            [Word("/send", phrase=numbers_only(SendDraft, 1), manner="button")],
            at_table=run,
            fits=_any_table,
        ),
        CommandSpec(React, [Word("/react", phrase=numbers_only(React, 2), manner="button")], at_table=run),
        CommandSpec(
            Mute,
            _MUTE_WORDS,
            mute_all,
            run,
            lambda requester, command: bool(command.name),
            _seats_the_muted,
            seeks="shown",
        ),
    ],
    after_step=_drop_forgotten_talk,
    reapply={"muted": mute_again, "known_as": know_again},
)
