"""`/settled`: a winner ticks off a debt."""

import re

from msgspec import Struct

from service.app import naming, notices
from service.app.requester import Requester
from service.chat.narrator.notices import Notice
from service.chat.narrator.who import Urgency
from service.chat.parser.names import is_name
from service.chat.parser.vocabulary import Typed
from service.features.forfeits import debts, views
from service.features.forfeits.records import Debt

_DEBT = re.compile("#[0-9a-f]{12}")


class Settle(Struct, frozen=True):
    debtor: str = ""
    """A name or, on a button, `#` and the debt's id."""


def read(typed: Typed) -> Settle | None:
    is_meant = typed.slash or is_name(typed.value) or _DEBT.fullmatch(typed.value)
    return Settle(typed.value) if is_meant else None


def settle(requester: Requester, command: Settle) -> None:
    context, tr = requester.context, requester.tr
    if not _DEBT.fullmatch(command.debtor):
        if debt := _owed_by(requester, command.debtor):
            _strike(requester, debt)
    elif (debt := context.records.get(Debt, command.debtor[1:])) is None:
        requester.reply(tr.say("That is settled already."), may_post=False)
    elif requester.player.id not in debt.winners:
        requester.reply(views.who_may_settle(context, tr, debt), may_post=False)
    else:
        _strike(requester, debt)


def _strike(requester: Requester, debt: Debt) -> None:
    """Drop the debt and say so. Its words reach a group only if it was played for there."""
    context, player, tr = requester.context, requester.player, requester.tr
    debts.strike(context, debt)
    debtor = context.player(debt.debtor)
    notices.notify(
        context, debt.debtor, lambda tr: Notice(views.paid_line(context, tr, debt, debtor)), Urgency.QUIET
    )
    if requester.group and debt.group == requester.group.id and not requester.tap:
        requester.reply_in_place(views.paid_line(context, tr, debt, None))
    elif requester.tap or player.reachable:
        requester.reply(views.paid_line(context, tr, debt, player), may_post=False)
    else:
        requester.reply(tr.say("✅ Settled."))


def _owed_by(requester: Requester, name: str) -> Debt | None:
    """That person's oldest debt to the requester. If there is no such one, the requester is told why."""
    context, player, tr = requester.context, requester.player, requester.tr
    oldest = {each.debtor: each for each in debts.debts_of(context, player.id) if player.id in each.winners}
    people = [naming.Person(who, views.name_in(context, debt, who)) for who, debt in oldest.items()]
    if not name and len(oldest) == 1:
        return oldest.popitem()[1]
    if name and (named := naming.meant(requester, name, people)) is not None:
        return [*oldest.values()][named]
    if not people:
        requester.reply(tr.say("Nobody owes you a forfeit."))
    elif not naming.asks_which(requester, name, people, "settled {}".format):
        names = ", ".join(each.name for each in people)
        requester.reply(tr.say("Who has paid? Send /settled and one of these: {names}", names=names))
    return None
