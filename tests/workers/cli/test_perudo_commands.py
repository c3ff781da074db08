import pytest
from click.testing import CliRunner

from tests.support.forked import dicecup_script, run_forked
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
    played = run_forked(dicecup_script("play", "perudo", "--bots=1"), tmp_path, "liar\n2 6\n" * 30)
    assert (played.returncode, played.stderr) == (0, "")
    assert played.stdout.startswith("Perudo against") and "🏆" in played.stdout
