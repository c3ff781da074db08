"""`/tells`, and the lines of `/stats Ben`: when the members of a circle are seen to bluff."""

from math import sqrt

from msgspec import Struct

from service.app.feature import CommandSpec, Feature, StatsQuery
from service.app.requester import Requester
from service.chat.buttons import loose_button
from service.chat.narrator.notices import Notice
from service.chat.parser.vocabulary import Word
from service.chat.text import Text, bold, lines
from service.chat.translator import later
from service.features.standings import circles
from service.features.tells import records
from service.features.tells.records import Habits
from service.games import GAMES

ENOUGH = 5
"""With fewer claims of a kind, a share says nothing."""
_OF_ONE, _MEMBERS = 3, 8
_IN_A_TEXT = 2


class ShowTells(Struct, frozen=True):
    circle: str = ""
    """On a button: the circle's key."""


def _tells(query: StatsQuery, player_id: str, name: str) -> list[Text]:
    """A line for each kind of claim with enough cases, the least like a coin toss first."""
    tr, habits = query.tr, query.context.records.get(Habits, player_id) or Habits(player_id)
    counted = [(kind, *count) for kind, count in habits.circles.get(query.circle or "", {}).items()]
    counted.sort(key=lambda each: -abs(2 * each[1] - each[2]) / sqrt(each[2]))
    found = []
    for kind, bluffs, claims in counted:
        game_name, _, situation = kind.partition("/")
        if claims >= ENOUGH and (game := GAMES.get(game_name)) and situation in game.tells:
            tell = tr.say(game.tells[situation], name=bold(name), k=bluffs, n=claims)
            found.append(["🕵 ", tr.words(game.title), ": ", *tell])
    return found


def _about(query: StatsQuery, player_id: str, name: str) -> Text:
    return lines(*_tells(query, player_id, name)[: _IN_A_TEXT if query.tr.can.metered else _OF_ONE])


def _plainest(query: StatsQuery) -> list[Text]:
    """One tell for each of the circle's best rated members who has any."""
    members = circles.members(query.context, query.circle, _MEMBERS) if query.circle else {}
    return [tell for member in members.items() for tell in _tells(query, *member)[:1]]


def _button(query: StatsQuery) -> Notice:
    """The Tells button under `/stats`, if there are any. The page needs none: its standings show them."""
    if not (query.tr.can.edits and query.circle and _plainest(query)):
        return Notice([])
    key = circles.circle_at(query.context, query.circle).key
    return Notice([], [[loose_button(query.tr.words("Tells"), f"tells #{key}")]])


def _circle(requester: Requester, command: ShowTells) -> str | None:
    """The group's, the one that the button names, or else that of their last game."""
    context, player = requester.context, requester.player
    if not requester.in_private:
        return requester.group.id if requester.group else None
    if command.circle:
        return circle.id if (circle := circles.with_key(context, player, command.circle)) else None
    return next((each.id for each in circles.circles_of(context, player, 1)), None)


def _show(requester: Requester, command: ShowTells) -> None:
    player, tr, circle = requester.player, requester.tr, _circle(requester, command)
    tells = _plainest(StatsQuery(requester.context, player, tr, circle, not requester.in_private))
    none = tr.say("No tells yet. They show after a few finished games that were not sealed.")
    text = lines(*tells[: _IN_A_TEXT if tr.can.metered else None]) or none
    requester.reply_in_place(text, may_post=circle in player.ranked_in)


_WORD = Word(
    later("/tells"),
    ShowTells(),
    text=lambda typed: ShowTells(typed.value[1:]) if typed.value.startswith("#") else None,
    manner="looks",
    help=later("See when each friend bluffs"),
    topic="friends",
)
FEATURE = Feature(
    commands=[CommandSpec(ShowTells, [_WORD], _show, is_request=True)],
    records=[Habits],
    below_standings=_button,
    about_player=_about,
    on_game_end=records.count_game,
    on_merge=records.hand_over,
    on_forgotten=records.erase,
)
