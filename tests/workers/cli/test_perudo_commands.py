import subprocess

import pytest
from click.testing import CliRunner

from tests.support.cluster import DICECUP
from tests.support.waiting import PATIENCE
from workers.cli.arena import arena
from workers.cli.play import play


def test_hard_beats_the_baselines_in_the_arena():
    result = CliRunner().invoke(
        arena, ["--game=perudo", "--against=honest", "--against=bluffer", "--games=15"]
    )
    wins = [float(line.split()[5].rstrip("%")) for line in result.stdout.splitlines()[1:]]
    assert len(wins) == 2 and min(wins) >= 60


@pytest.mark.parametrize(
    ("command", "arguments", "message"),
    [
        (arena, ["--game=perudo", "--seats=7"], "perudo takes 2 to 6 seats"),
        (arena, ["--game=perudo", "--rules=cups=2"], "one cup"),
        (play, ["perudo", "--bots=6"], "room for 5 rivals"),
    ],
)
def test_a_table_that_perudo_does_not_have_is_refused(command, arguments, message):
    result = CliRunner().invoke(command, arguments)
    assert result.exit_code == 2 and message in result.output


def test_a_game_is_played_to_its_end_in_the_terminal(tmp_path):
    # One of the two is always a legal move.
    command, typed = [DICECUP, "play", "perudo", "--bots=1"], "liar\n2 6\n" * 30
    played = subprocess.run(
        command, input=typed, capture_output=True, encoding="utf-8", cwd=tmp_path, timeout=PATIENCE
    )
    assert (played.returncode, played.stderr) == (0, "")
    assert played.stdout.startswith("Perudo against") and "🏆" in played.stdout
