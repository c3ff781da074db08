import gzip

import pytest
from click.testing import CliRunner

from engine.bots.mia import solver
from engine.bots.mia.solved import pack, shipped_tables
from engine.liars import LiarsRules
from engine.mia import MiaRules
from workers.cli.arena import Matchup, arena, wilson_interval
from workers.cli.solve import solve


def rows(*arguments):
    result = CliRunner().invoke(arena, arguments)
    assert result.exit_code == 0, result.output
    return [line.split() for line in result.stdout.splitlines()[1:]]


def played(matchup, games):
    for _ in range(games):
        matchup.play_game(seed=1)
    return matchup.wins / games


def test_there_is_a_row_for_each_combination():
    found = rows(
        "--seats=2", "--seats=3", "--player=Easy", "--against=honest", "--games=3", "--rules=Lives = 1"
    )
    assert [(*row[:5], row[-1]) for row in found] == [
        (game, seats, "easy", "honest", "3", "lives=1") for game in ("mia", "liars") for seats in "23"
    ]


def test_the_seed_decides_the_results():
    def wins(seed):
        return [row[5] for row in rows("--player=easy", "--games=20", "--rules=lives=1", f"--seed={seed}")]

    assert wins(1) == wins(1) != wins(2)


def test_equal_players_get_an_equal_share_even_when_wins_are_shared():
    assert played(Matchup(MiaRules(lives=1), 4, "honest", "honest"), 400) == pytest.approx(0.25, abs=0.03)


@pytest.mark.parametrize(("rules", "games"), [(MiaRules(), 20), (LiarsRules(lives=4), 60)])
def test_hard_beats_honest(rules, games):
    assert played(Matchup(rules, 2, "hard", "honest"), games) >= 0.7


def test_the_interval_is_wilsons():
    assert wilson_interval(50, 100) == pytest.approx((0.4038, 0.5962), abs=1e-4)
    assert wilson_interval(10, 10) == pytest.approx((0.7225, 1), abs=1e-4)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--seats=9"], "liars takes 2 to 8 seats"),
        (["--seats=1"], "mia takes 2 to 12 seats"),
        (["--games=0"], "--games"),
        (["--against=nobody"], "'bluffer'"),
        (["--rules=dansih"], "Did you mean 'danish'?"),
        (["--rules=wild"], "add --game liars"),
        (["--rules=lives=13"], "lives=1..12"),
        (["--game=liars", "--rules=classic lives=2"], "conflicts with 'classic'"),
        (["--rules=turn=30s"], "house rules only"),
        (["--rules=cups=2"], "one cup"),
    ],
)
def test_a_bad_option_is_refused_before_any_game(arguments, message):
    result = CliRunner().invoke(arena, arguments)
    assert (result.exit_code, result.stdout) == (2, "")
    assert message in result.stderr


def test_solve_writes_a_table_for_every_rule_set(tmp_path, monkeypatch):
    monkeypatch.setattr(solver, "solve", lambda ladder: shipped_tables()[ladder.name])
    result = CliRunner().invoke(solve, ["--output", str(tmp_path / "tables.gz")])
    assert "0.12016" in result.stdout
    assert gzip.decompress((tmp_path / "tables.gz").read_bytes()) == gzip.decompress(pack(shipped_tables()))


def test_solve_refuses_a_missing_folder_before_solving(tmp_path):
    result = CliRunner().invoke(solve, ["--output", str(tmp_path / "missing" / "tables.gz")])
    assert (result.exit_code, result.stdout) == (2, "")
    assert "no folder" in result.stderr
