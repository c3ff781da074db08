"""Text that is no plain command: a guess at it, the choices that are open, a yes or no, an opt-out."""

from service.app import consent, unlinking
from service.app.feature import CommandSpec, Feature
from service.app.requester import Requester
from service.chat.commands import Answer, Ignore, OptOut, Unclear
from service.chat.parser.vocabulary import Word, numbers_only
from service.features.hints.unclear import answer_unclear, answer_without_command


def _opt_out(requester: Requester, command: OptOut) -> None:
    if command.is_wrong_number and requester.tr.can.metered and unlinking.other_devices(requester):
        consent.give_up_number(requester)
    elif requester.may_opt_out and (requester.tr.can.metered or not command.is_wrong_number):
        consent.opt_out(requester)
    else:
        answer_unclear(requester, Unclear("stop"))


_ANSWER_WORDS = [
    Word(
        "/yesno", phrase=numbers_only(lambda is_yes, number: Answer(bool(is_yes), number), 2), manner="button"
    ),
    Word("/askfirst", manner="button"),  # The parser reads the command that follows it.
]

FEATURE = Feature(
    commands=[
        CommandSpec(Unclear, run=answer_unclear, may_be_anonymous=True),
        CommandSpec(Answer, _ANSWER_WORDS, answer_without_command),
        CommandSpec(OptOut, run=_opt_out),
        CommandSpec(Ignore, run=lambda requester, command: requester.pop_up([])),
    ]
)
