"""What players meet after the store has lost data, whatever the cause."""

import pytest

from service.app.people import TABLES_PER_PLAYER
from service.store import keys
from tests.support.played_games import announce_restore, play, seeded_lobby
from tests.support.rig import DAY


@pytest.mark.parametrize("options", ["mia", "liars", "perudo", "mia cups=3", "liars cups=2"])
@pytest.mark.parametrize("state", ["playing", "paused", "last round"])
def test_every_round_in_play_is_dealt_again_and_costs_nobody(options, state):
    game = play(seeded_lobby(options).begin(()), moves=3)
    game.table.paused, game.table.last_round = state == "paused", state == "last round"
    before = game.table
    announce_restore(game)
    table = game.table
    assert (table.lives, table.status, table.last_round) == (before.lives, before.status, before.last_round)
    assert table.seeds[-1].rolls and table.turns[0].number > before.turn_count + 100
    for old, new in zip(before.cups.games, table.cups.games, strict=True):
        assert (new.round, new.turn, new.claims) == (old.round + 1, old.turn, ())
    table.paused = False
    assert play(game).table.ending == "played"


def test_a_missing_table_frees_its_players_and_leaves_nothing_behind(rig):
    anna = rig.telegram.user("Anna")
    for _ in range(TABLES_PER_PLAYER):
        anna.say("/mia", rig.telegram.group("Friends", anna))
    codes = [table.code for table in rig.store.directory.tables()]
    assert len(codes) == TABLES_PER_PLAYER
    rig.store.redis.delete(*(keys.TABLE + code for code in codes))
    anna.say("/mia")
    assert rig.table().code not in codes
    rig.wait(2 * DAY)
    assert not rig.store.redis.keys(keys.LOG + "*") and not rig.store.redis.exists(keys.TABLES)
