"""Whom a typed name means. Only a whole name or an account is taken; the start of a name is asked about."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from service.app import questions
from service.app.requester import Requester
from service.chat.buttons import MAX_COMMAND, Button, loose_button
from service.chat.deployment import hashed_address
from service.chat.text import bold, sentences
from service.table.marks import unmarked
from service.table.model import Seat, Table
from service.table.names import answers_to, find_named, names_starting, numbered_seat

_MOST_OFFERED = 5


class Person(NamedTuple):
    player: str | None
    """None for a computer player."""
    name: str
    """Marked as theirs."""


def seated(seats: Sequence[Seat]) -> list[Person]:
    return [Person(seat.player, seat.marked_name) for seat in seats]


def meant(requester: Requester, typed: str, people: Sequence[Person]) -> int | None:
    """The place in `people` of the one who is meant beyond doubt, if there is one."""
    context, typed = requester.context, typed.strip()
    if typed.startswith("@"):
        accounts = (each.player and context.records.player(each.player) for each in people)
        found = [n for n, each in enumerate(accounts) if each and answers_to(typed, "", each.username)]
    elif pointed := pointed_at(requester, typed):
        found = [n for n, each in enumerate(people) if each.player == pointed.player]
    elif not (found := [n for n, each in enumerate(people) if typed == reference(requester, each)]):
        return find_named(typed, [unmarked(each.name) for each in people])
    return found[0] if len(found) == 1 else None


def seat_meant(requester: Requester, typed: str, seats: Sequence[Seat]) -> int | None:
    """As `meant`, and a number such as `#2` will do too."""
    numbered = numbered_seat(typed, len(seats))
    return meant(requester, typed, seated(seats)) if numbered is None and typed.strip() else numbered


def pointed_at(requester: Requester, typed: str) -> Person | None:
    """Whom the message replies to or mentions, unless it names someone else."""
    if requester.input.points_at is None:
        return None
    address, name = requester.input.points_at
    if typed and not answers_to(typed, name):
        return None
    known = requester.context.known_player_at(address)
    return Person(known.id, known.marked(known.chosen_name or name)) if known else Person(address, name)


def asks_which(
    requester: Requester,
    typed: str,
    people: Sequence[Person],
    command: Callable[[str], str],
    table: Table | None = None,
) -> bool:
    """Offer those whose names start so, and return whether there are any.

    `command` makes the command that was typed, with the given word in place of the name.
    """
    starting = names_starting(typed, [unmarked(each.name) for each in people])
    offered, tr = [people[n] for n in starting[:_MOST_OFFERED]], requester.tr
    if not offered:
        return False
    commands = [command(reference(requester, each)) for each in offered]
    button: Callable[[str, str], Button] = loose_button
    if table:
        button = requester.context.view_context(table, requester.player).button
    buttons = [
        [button(each.name, f"/{held}")]
        for each, held in zip(offered, commands, strict=True)
        if held.isascii() and len(held) < MAX_COMMAND
    ]
    if len(offered) == 1:
        how = questions.await_yes(requester, commands[0], table) if table or requester.in_private else None
        text = sentences(tr.say("Do you mean {name}?", name=bold(offered[0].name)), how)
    else:
        text = tr.say("Which of them? {names}", names=", ".join(each.name for each in offered))
    # With no table, the answer means something only in the chat where it was asked.
    (requester.reply if table else requester.reply_in_place)(text, buttons)
    return True


def reference(requester: Requester, person: Person) -> str:
    """Stands for one person in a button or a question, whoever comes, goes or is renamed meanwhile."""
    return "#x" + hashed_address(person.player or person.name, requester.context.deployment.hash_key)[-10:]
