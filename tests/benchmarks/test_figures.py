"""The speed benchmarks' own parts. No test here looks at a time."""

from itertools import islice

from benchmarks.figures import percentile, ratio_at_least, ratio_at_most
from benchmarks.speed import tables
from service.table.events import TimedOut
from tests.support.rig import HOUR


def test_a_percentile_is_the_nearest_rank():
    values = list(range(200, 0, -1))
    assert [percentile(values, share) for share in (0.5, 0.99, 1)] == [100, 198, 200]


def test_a_missed_target_says_so():
    missed, met = ratio_at_least("Moves", 4.99, 5), ratio_at_most("Taps", 4, 4)
    assert (missed.is_met, met.is_met) == (False, True)
    assert "MISSED" in str(missed) and "MISSED" not in str(met)


def test_copied_tables_are_whole_and_run_out_of_time_like_any_other(rig, monkeypatch):
    monkeypatch.setattr(tables, "_ORIGINALS", 2)  # No more are copied.
    places = list(islice(tables.made_up_places(), 2))
    tables.seed(rig.store.redis, tables.originals(rig.clock.now, are_nudged=True), places)
    rig.clock.now += 4 * HOUR
    rig.advancer.step()
    records = rig.store.directory.records()
    for place in places:
        assert records.table(place.code).players() == list(place.players)
        assert records.group(place.group).tables == {0: place.code}
        assert records.player(place.players[-1]).tables == [place.code]
        assert isinstance(rig.store.directory.log(place.code)[0].news[0], TimedOut)
