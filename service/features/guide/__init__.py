"""Looking things up: the greeting, help, rules, my tables, the table, my dice and my odds."""

from service.app.feature import CommandSpec, Feature
from service.chat.commands import Command, Show
from service.chat.parser.tokens import Tokens
from service.chat.parser.vocabulary import Typed, Word, game_name, vocabulary
from service.chat.parser.words import TOPICS
from service.chat.translator import later
from service.features.guide import showing
from service.table.commands import Listen
from service.table.model import Table


def _read_start(typed: Typed) -> Command | None:
    """Telegram's deep links arrive as `/start PAYLOAD`."""
    for word in vocabulary().values():
        if word.deep_link and (command := word.deep_link(typed.value)):
            return command
    return Show("start") if typed.slash or not any(map(str.isalnum, typed.value)) else None


def _read_topic(rest: Tokens) -> Show | None:
    topic = TOPICS.get(" ".join(rest))
    return Show("help", term=topic) if topic else None


def _fits(table: Table, player: str, command: Show) -> bool:
    return table.game is None if command.what == "options" else table.waits_for(player)


_WORDS = [
    Word("/start", text=_read_start),
    Word(later("/status"), Show("status"), manner="looks", help=later("Show the table"), place=3),
    Word(later("/dice"), Show("dice"), manner="looks", help=later("See my dice, in private"), topic="moves"),
    Word(
        later("/odds"), Show("odds"), manner="looks", help=later("See my chances, in private"), topic="moves"
    ),
    Word(later("/games"), Show("games"), manner="looks", help=later("List my tables"), place=4),
    Word(
        later("/rules"),
        Show("rules"),
        game_name(lambda game: Show("rules", game)),
        manner="looks",
        usage=later("Try /rules, or with a game's name, as in /rules mia."),
        help=later("Explain the game"),
        topic="lobby",
    ),
    Word(
        later("/help"),
        Show("help"),
        _read_topic,
        manner="looks",
        help=later("List the commands"),
        topic="settings",
        place=7,
    ),
]

FEATURE = Feature(
    commands=[
        CommandSpec(
            Show,
            _WORDS,
            showing.show,
            showing.show_at_table,
            showing.needs_table,
            _fits,
            is_request=True,
            may_be_anonymous=True,
        ),
        CommandSpec(
            showing.Ranking,
            [Word("/ranking", showing.Ranking(), manner="harmless")],
            showing.show_ranking,
            is_request=True,
        ),
        CommandSpec(
            showing.AllOptions,
            [Word("/alloptions", showing.AllOptions(), manner="button")],
            at_table=showing.show_all_options,
        ),
        CommandSpec(Listen, [Word(later("/listen"), Listen())], at_table=showing.listen),
    ]
)
