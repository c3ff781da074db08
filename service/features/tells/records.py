"""How often a player has bluffed, by the kind of claim, in the finished games whose dice are public."""

from service.app.context import Context
from service.app.records import CIRCLE_KEPT, Player, Record
from service.games import game_of
from service.table.history import claims_in, is_disclosed
from service.table.model import Table

_MOST_CIRCLES = 12

Counts = dict[str, tuple[int, int]]
"""By `GAME/KIND`: the bluffs, and all the claims of that kind."""


class Habits(Record):
    kind = "habits"

    id: str
    """The player's."""
    circles: dict[str, Counts] = {}
    """The latest last. Each is shown only what was played in it."""

    @property
    def kept_for(self) -> int:
        return CIRCLE_KEPT

    def add(self, circle: str, more: Counts) -> None:
        counts = self.circles.pop(circle, {})
        for kind, (bluffs, claims) in more.items():
            before = counts.get(kind, (0, 0))
            counts[kind] = before[0] + bluffs, before[1] + claims
        self.circles = dict([*self.circles.items(), (circle, counts)][-_MOST_CIRCLES:])


def count_game(context: Context, table: Table) -> None:
    """Count the claims that people chose themselves, if the game counted in a circle and was not sealed."""
    results, game = context.records.read_state(table.code).results, game_of(table)
    if results is None or not is_disclosed(table):
        return
    for made in claims_in(context.history(table.code)):
        player = table.seats[made.claim.seat].player
        if player and made.dice and not (made.is_forced or made.claim.by_stand_in):
            kinds, is_bluff = game.read_claim(table.options.rules, made.claim, made.standing, made.dice)
            _add(context, player, results.circle, {f"{game.name}/{kind}": (+is_bluff, 1) for kind in kinds})


def hand_over(context: Context, player: Player, other: Player) -> None:
    if theirs := context.records.get(Habits, other.id):
        context.records.drop(theirs)
        for circle, counts in theirs.circles.items():
            _add(context, player.id, circle, counts)


def erase(context: Context, player: Player) -> None:
    if habits := context.records.get(Habits, player.id):
        context.records.drop(habits)


def _add(context: Context, player_id: str, circle: str, counts: Counts) -> None:
    # A seat keeps a forgotten player's id until the table has had its signal.
    if counts and context.records.player(player_id):
        habits = context.records.get(Habits, player_id) or Habits(player_id)
        habits.add(circle, counts)
        context.records.put(habits)
