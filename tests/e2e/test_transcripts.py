"""Whole games with seeded dice, compared word for word with tests/transcripts."""

import pytest

from tests.support import transcripts
from tests.support.friends import Friends
from tests.support.manners import check_manners
from tests.support.rig import at
from tests.support.scripted_games import Host, Tapper, Texter, Typist

GAMES = {
    "liars_by_typing": ("liars lives=1", {"Anna": Typist, "Ben": Typist, "Cleo": Typist}),
    "mia_by_buttons": ("mia lives=2", {"Anna": Tapper, "Ben": Tapper, "Cleo": Tapper}),
    "mia_with_sms": ("mia lives=2", {"Anna": Typist, "Ben": Tapper, "Dave": Texter}),
    "liars_with_sms": ("liars lives=1", {"Anna": Typist, "Ben": Tapper, "Dave": Texter}),
    "mia_by_sms_alone": ("mia lives=2", {"Dave": Texter, "Erin": Texter, "Finn": Texter}),
}
DAYS = {"five_friends_day": ("mia quick", 6), "five_friends_day_with_cups": ("mia cups=each", 6)}
NUMBERS = {"Dave": "+12025550123", "Erin": "+12025550124", "Finn": "+12025550125"}


@pytest.mark.parametrize("name", GAMES)
def test_a_game_reads_as_it_did(rig, name):
    options, kinds = GAMES[name]
    # A rig has done all its work when an input returns, so there is nothing to wait for.
    host, group = Host(rig, rig.telegram, rig.twilio, patience=0), rig.telegram.group("Friends")
    host.play([kind(host, player, NUMBERS.get(player, group)) for player, kind in kinds.items()], options)
    transcripts.compare(name, rig.transcript(times=False))


@pytest.mark.parametrize("name", DAYS)
def test_one_day_reads_as_it_did(new_rig, name):
    options, seed = DAYS[name]
    with new_rig(now=at("2027-01-12 14:30"), seed=seed) as rig:
        friends = Friends(rig, seed)
        table, _ = friends.play(options)
        transcripts.compare(name, rig.transcript())
        assert check_manners(friends, table) or "quick" in options, "no post fell in the night"


def test_every_transcript_is_compared():
    assert {file.stem for file in transcripts.FOLDER.iterdir()} == {*GAMES, *DAYS}
