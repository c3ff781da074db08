"""The long chaos run: every set-up at once, as figures."""

import multiprocessing
import sys
import time
from collections import Counter, defaultdict
from pathlib import Path
from statistics import median

import msgspec

from benchmarks.chaos.checker import RESUME_WITHIN, check
from benchmarks.chaos.evidence import Evidence
from benchmarks.chaos.run import EVIDENCE, run
from benchmarks.chaos.setups import SETUPS, Setup
from benchmarks.figures import Figure, none_of

INPUTS, FAULTS = 50_000, 300
AIMED_SECONDS, MOST_SECONDS = 690, 2400
"""The run is paced to take the first. After the second nothing more strikes, whatever has been reached."""
_QUICK, _SLOW = 0.1, 0.6
_SHARE_IN_PROCESS = 0.5
"""An input costs most on the in-process store, so it is played slowly, for this share of the time."""
_VIOLATIONS_SHOWN = 10


class SharedPacer:
    """Keeps the set-ups, each in its own process, on course for their common goal."""

    def __init__(self, setups: list[Setup], scale: float) -> None:
        self._setups, self._scale, self._began = setups, scale, time.time()
        self._inputs, self._faults = (multiprocessing.RawArray("i", len(setups)) for _ in range(2))
        self.place = 0
        """Which set-up this process runs."""

    def pause(self, inputs: int) -> float:
        self._inputs[self.place] = inputs
        is_behind = sum(self._inputs) < INPUTS * self._elapsed / AIMED_SECONDS
        return _QUICK if is_behind and self._setups[self.place].has_redis else _SLOW

    def await_next_strike(self, faults: int) -> bool:
        self._faults[self.place] = faults
        setup = self._setups[self.place]
        progress = faults / (FAULTS * setup.quota / sum(each.quota for each in self._setups))
        if not setup.has_redis and progress >= self._scale:
            return False
        due = AIMED_SECONDS * progress * (1 if setup.has_redis else _SHARE_IN_PROCESS)
        while not self._is_over and self._elapsed < due:
            time.sleep(0.2)
        return not self._is_over

    @property
    def _is_over(self) -> bool:
        is_done = sum(self._inputs) >= INPUTS * self._scale and sum(self._faults) >= FAULTS * self._scale
        return is_done or self._elapsed > MOST_SECONDS * self._scale

    def __str__(self) -> str:
        return f"{self._elapsed:.0f} s: {sum(self._inputs):,} inputs, {sum(self._faults)} faults"

    @property
    def _elapsed(self) -> float:
        return time.time() - self._began


def measure(folder: Path, scale: float, seed: int = 1, only: tuple[str, ...] = ()) -> list[Figure]:
    """A `folder` that holds a run already is only checked."""
    if not any((folder / setup.name).exists() for setup in SETUPS):
        _run_all(folder, scale, seed, only)
    return _figures(folder, scale)


def _run_all(folder: Path, scale: float, seed: int, only: tuple[str, ...]) -> None:
    setups = [setup for setup in SETUPS if not only or setup.name in only]
    pacer, processes = SharedPacer(setups, scale), []
    for pacer.place, setup in enumerate(setups):
        (folder / setup.name).mkdir(parents=True)
        arguments = (setup, folder / setup.name, pacer, seed)
        processes.append(multiprocessing.get_context("fork").Process(target=run, args=arguments))
        processes[-1].start()
    while running := [process for process in processes if process.is_alive()]:
        running[0].join(30)
        print(pacer, file=sys.stderr, flush=True)


def _figures(folder: Path, scale: float) -> list[Figure]:
    shown, problems, broken = [], [], 0
    counts, faults, waits = Counter[str](), Counter[str](), defaultdict(list)
    places = [folder / setup.name for setup in SETUPS if (folder / setup.name).is_dir()]
    # Several set-ups keep both cores busy, and a process then takes as long to start as they let it.
    is_alone = len(places) == 1
    for place in places:
        if not (place / EVIDENCE).exists():
            broken += 1
            continue
        evidence = msgspec.json.decode((place / EVIDENCE).read_bytes(), type=Evidence)
        verdict = check(evidence, resume_within=float("inf"))
        counts.update(verdict.counts)
        counts.update(evidence.counts)
        faults.update(evidence.faults)
        for strike, seconds in verdict.recoveries:
            waits[strike.is_ours, strike.what].append(seconds)
        sizes = f"{verdict.counts['acknowledged inputs']:,} / {sum(evidence.faults.values())}"
        shown.append(Figure(f"{place.name}: inputs / faults", sizes))
        problems += [(place.name, *violation) for violation in verdict.violations]
        (place / "violations.txt").write_text("".join(f"{k}: {detail}\n" for k, detail in verdict.violations))
    inputs, set_aside = counts.pop("acknowledged inputs", 0), counts.pop("inputs set aside", 0)
    by_kind = defaultdict(list)
    for name, kind, detail in problems:
        by_kind[kind].append(Figure(f"{kind}, {name}: {detail}", ""))
    return [
        _at_least("acknowledged inputs", inputs, round(INPUTS * scale)),
        _at_least("faults", faults.total(), round(FAULTS * scale)),
        *shown,
        *(Figure(what, f"{count:,}") for what, count in [*sorted(faults.items()), *sorted(counts.items())]),
        *(
            _recovery(what, seconds, is_ours and is_alone)
            for (is_ours, what), seconds in sorted(waits.items())
        ),
        none_of("set-ups that broke off", broken),
        none_of("inputs set aside", set_aside),
        none_of("violations", len(problems)),
        *(figure for some in by_kind.values() for figure in some[:_VIOLATIONS_SHOWN]),
    ]


def _at_least(what: str, count: int, least: int) -> Figure:
    return Figure(what, f"{count:,}", f"at least {least:,}", count >= least)


def _recovery(what: str, seconds: list[float], has_target: bool) -> Figure:
    return Figure(
        f"after {what}, median / worst of {len(seconds)}",
        f"{median(seconds):.1f} / {max(seconds):.1f} s",
        f"{RESUME_WITHIN:.0f} s" if has_target else "",
        max(seconds) <= RESUME_WITHIN or not has_target,
    )
