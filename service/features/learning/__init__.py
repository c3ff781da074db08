"""`/learn`: a short practice game against the computer, with advice at every step."""

from msgspec import Struct

from service.app import opening
from service.app.feature import CommandSpec, Feature
from service.app.requester import Requester
from service.app.step import tell
from service.chat.messages import Post
from service.chat.narrator.audience import Reply
from service.chat.parser.vocabulary import Word, game_name
from service.chat.text import Text, bold, lines, sentences
from service.chat.translator import Translator, later
from service.games import DEFAULT_GAME, GAMES
from service.table.commands import AddBot, Signal
from service.table.opening import as_practice
from service.table.options import HOUR, Options


class Learn(Struct, frozen=True):
    game: str | None = None


def _start(requester: Requester, command: Learn) -> None:
    context, player = requester.context, requester.player
    game = GAMES[command.game or DEFAULT_GAME]
    running = [
        table.code
        for table in context.tables_of(player)
        if table.options.rules.name == game.name
        and context.records.read_state(table.code).practice is not None
    ]
    if not player.reachable:
        requester.reply(requester.open_private_chat(), may_post=False)
    elif running:
        requester.pop_up([])
        context.signal_seats(running, player, Signal.LOOK)
    elif opening.may_open(requester):
        # Nobody is hurried, but a game that is left lying ends by itself, before the first reminder.
        options = Options(game.practice, turn=HOUR, timeout="wait", ends=HOUR)
        # It has no group even if it was asked for in one, which has no use for somebody's lesson.
        table = as_practice(opening.table_in(context, options, None, None), game.script)
        table, events = opening.seat_opener(requester, table)
        context.records.read_state(table.code).practice = []
        table, dealt = opening.begin_against(requester, table, AddBot("easy"))
        text = _intro(requester.tr, table.options)
        context.send(Post(to=player.address, table=table.code, text=text))
        tell(context, table, [*events, *dealt], Reply(player.id, [], in_private=True))


def _intro(tr: Translator, options: Options) -> Text:
    game = GAMES[options.rules.name]
    return lines(
        tr.say("🎓 Let's practise {game} against the computer.", game=bold(tr.words(game.title))),
        sentences(
            tr.say(game.pitch),
            None if tr.can.draws_board else tr.say("I will say what to try. /leave ends it early."),
        ),
        tr.say("The dice are arranged for this lesson, so it does not count."),
    )


_WORD = Word(
    later("/learn"),
    Learn(),
    game_name(Learn),
    help=later("Learn a game in two minutes"),
    topic="lobby",
    place=1,
)
FEATURE = Feature(commands=[CommandSpec(Learn, [_WORD], _start)])
