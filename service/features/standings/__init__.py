"""A circle's standings, for this season and all time. `results` counts each game, and `/stats` shows them."""

from service.app.feature import CommandSpec, Feature
from service.chat.parser.vocabulary import Word, with_table_code
from service.chat.translator import later
from service.features.standings.commands import Stats, read, show
from service.features.standings.records import Standing
from service.features.standings.results import erase_results, merge_results, record_result
from service.features.standings.screens import drawn_circles, drawn_standings

_WORD = Word(
    later("/stats"),
    Stats(),
    text=with_table_code(read),
    manner="looks",
    help=later("Show the standings"),
    topic="friends",
    place=5,
)
FEATURE = Feature(
    commands=[CommandSpec(Stats, [_WORD], show, is_request=True, may_be_anonymous=True)],
    records=[Standing],
    screens={
        "standings": drawn_standings,
        "tables/{code}/standings": drawn_standings,
        "circles": drawn_circles,
        "circles/{key}/standings": drawn_standings,
    },
    on_game_end=record_result,
    on_merge=merge_results,
    on_forgotten=erase_results,
)
