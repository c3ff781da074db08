"""A table for two, which begins when it is accepted and leaves a group's own table free."""

from functools import partial
from itertools import takewhile

from msgspec import Struct

from service.app import naming, notices, opening, people
from service.app.context import Context
from service.app.feature import CommandSpec, Feature, Step
from service.app.requester import Requester
from service.app.step import tell
from service.chat.narrator.audience import Reply
from service.chat.narrator.notices import Notice, invitation
from service.chat.parser import words
from service.chat.parser.opening import is_variant, read_open
from service.chat.parser.options import is_option
from service.chat.parser.spelling import fold
from service.chat.parser.vocabulary import Word, with_table_code
from service.chat.text import bold
from service.chat.translator import Translator, later
from service.features.standings.circles import members
from service.games import DEFAULT_GAME, GAMES, game_of
from service.table.events import Redraw
from service.table.marks import unmarked
from service.table.model import Duel, Table
from service.table.names import MAX_NAME, clean_name
from service.table.opening import as_duel


class Challenge(Struct, frozen=True):
    name: str = ""
    game: str | None = None
    options: tuple[str, ...] = ()


def _read(value: str, is_meant: bool) -> Challenge | None:
    """The rival's name, then the game, then its options. Each may be left out."""
    typed = value.split()
    if not (is_meant or any(map(_starts_options, typed))):
        return None
    first = 1 if _starts_with_name(typed) else 0
    name = [*typed[:first], *takewhile(lambda word: not _starts_options(word), typed[first:])]
    rest = typed[len(name) :]
    if rest and fold(rest[0]) in words.GAMES:
        table = read_open(fold(rest[0]), " ".join(rest[1:]))
        return Challenge(" ".join(name), table.game, table.options)
    return Challenge(" ".join(name), None, tuple(rest))


def _starts_options(word: str) -> bool:
    return fold(word) in words.GAMES or is_option(word)


def _starts_with_name(typed: list[str]) -> bool:
    """Whether the first word is a name though it is a game's too, as in `/duel Max` and `/duel Mia liars`."""
    first, second = [*map(fold, typed), "", ""][:2]
    if first in words.GAMES and second in words.GAMES:
        return not is_variant(words.GAMES[second], words.GAMES[first])
    return first in words.GIVEN_NAMES and typed[0].isascii()  # With its dots, Mäx is the game.


def _challenge(requester: Requester, command: Challenge) -> None:
    context, tr, duel = requester.context, requester.tr, _rival(requester, command)
    if duel is None:
        return
    base = GAMES[command.game or DEFAULT_GAME].defaults
    by_sms = context.is_texted(requester.player.id)
    waiting = [
        table
        for table in context.tables_of(requester.player)
        if table.duel and table.game is None and not table.is_asked(requester.player.id)
    ]
    if duel.player == requester.player.id:
        requester.reply(tr.say("A duel takes two. Reply to a friend with /duel, or add their name."))
    elif waiting:
        text = tr.say(
            "Your duel at table {code} is still waiting. /abandon {code} calls it off.", code=waiting[0].code
        )
        requester.reply(text, may_post=False)
    elif opening.may_open(requester) and (
        options := opening.read_options(requester, base, command.options, by_sms)
    ):
        group = opening.group_of(requester)
        table = as_duel(opening.table_in(context, options, group, requester.input.topic), duel)
        table, events = opening.seat_opener(requester, table)
        reply = Reply(requester.player.id, [], requester.in_private, question=people.name_hint(requester))
        tell(context, table, [*events, Redraw(fresh=True)], reply)
        notices.invite(context, _challenged(table), table, partial(_invitation, table))


def _challenged(table: Table) -> list[str]:
    return [table.duel.player] if table.duel and table.duel.player else []


def _invitation(table: Table, tr: Translator) -> Notice:
    text = tr.say(
        "⚔️ {name} challenges you to a duel of {game}.",
        name=bold(table.seats[0].marked_name),
        game=tr.words(game_of(table).title),
    )
    return invitation(tr, table, text, tr.say("You are challenged to a duel."))


def _end_invitation(context: Context, step: Step) -> None:
    notices.end_invitations(context, _challenged(step.before), step)


def _rival(requester: Requester, command: Challenge) -> Duel | None:
    """Whom the duel is for: in private, anyone with its code. None if they were asked whom they mean."""
    if requester.in_private:
        return Duel()
    typed, rival = command.name, naming.pointed_at(requester, command.name)
    known = _known_people(requester) if typed and not rival else []
    if known and (named := naming.meant(requester, typed, known)) is not None:
        rival = known[named]
    if rival:
        return Duel(rival.player, clean_name(unmarked(rival.name)))
    others = [each for each in known if each.player != requester.player.id]
    rest = [command.game, *command.options] if command.game else command.options
    rest = [*rest, rider.typed] if (rider := requester.parsed.rider) else rest
    if not typed.startswith("@") and naming.asks_which(
        requester, typed, others, lambda name: " ".join(["duel", name, *rest])
    ):
        return None
    return Duel(name=clean_name(typed, MAX_NAME + typed.startswith("@")))


def _known_people(requester: Requester) -> list[naming.Person]:
    """The requester, and those who play with this group."""
    group, table, player = requester.group, requester.group_table, requester.player
    names = members(requester.context, group.id) if group else {}
    seated = {seat.player: seat.marked_name for seat in table.staying() if seat.player} if table else {}
    names = seated | names if table and table.ending else names | seated  # An old seat has an old name.
    names.setdefault(player.id, player.marked(requester.name))
    return [naming.Person(*each) for each in names.items()]


_WORD = Word(
    later("/duel"),
    text=with_table_code(_read),
    opens_table=True,
    help=later("Challenge one friend"),
    topic="friends",
)
FEATURE = Feature(commands=[CommandSpec(Challenge, [_WORD], _challenge)], after_step=_end_invitation)
