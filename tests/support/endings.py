"""The shortest games, for tests of what follows one."""

from tests.support.memory_table import ANNA, BEN, MemoryTable


def anna_wins(game, options=None):
    """Anna's 43 on a 31 gets through, and Ben's 66 on a 41 is called by the next seat."""
    if options:
        game.open(options)
    game.begin([3, 1, 4, 1, 3, 1])
    game.say(ANNA, "/say 43")
    game.say(BEN, "/roll", "/say 66")
    game.say(game.players[2 % len(game.players)], "/liar")
    return game


def finished(options="", players=(ANNA, BEN), **details):
    return anna_wins(MemoryTable(f"mia lives=1 {options}", players, **details))


def answer(game, player, text):
    game.say(player, text)
    return game.last(player)


def play_out(rig, group, anna, ben):
    """The same game at a rig. Returns the table's code."""
    code = rig.deal(group, [anna, ben], "/mia lives=1", dice=[3, 1, 4, 1])
    for user, move in ((anna, "/say 43"), (ben, "/roll"), (ben, "/say 66"), (anna, "/liar")):
        user.say(move, group)
    return code
