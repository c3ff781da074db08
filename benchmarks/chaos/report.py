"""The long chaos run, as figures."""

import sys
from collections import Counter, defaultdict
from pathlib import Path
from statistics import median

from benchmarks.chaos.checker import RESUME_WITHIN, check
from benchmarks.chaos.run import Plan, run
from benchmarks.figures import Figure, none_of

_VIOLATIONS_SHOWN = 20


def measure(folder: Path, scale: float, seed: int = 1) -> list[Figure]:
    plan = Plan(inputs=round(Plan.inputs * scale), kills=round(Plan.kills * scale), seed=seed)
    evidence, faults = run(plan, folder, lambda line: print(line, file=sys.stderr, flush=True))
    verdict = check(evidence)
    kinds, waits = Counter(each.kind for each in verdict.violations), defaultdict(list)
    for what, seconds in verdict.recoveries:
        waits[what].append(seconds)
    kills = sum(count for what, count in faults.items() if what.startswith("kill"))
    inputs, set_aside = verdict.counts.pop("acknowledged inputs"), faults.pop("inputs set aside")
    return [
        Figure("acknowledged inputs", f"{inputs:,}", f"at least {plan.inputs:,}", inputs >= plan.inputs),
        Figure("kills", f"{kills:,}", f"at least {plan.kills:,}", kills >= plan.kills),
        *(Figure(what, f"{count:,}") for what, count in [*sorted(faults.items()), *verdict.counts.items()]),
        *(
            Figure(
                f"after {what}, median / worst",
                f"{median(seconds):.1f} / {max(seconds):.1f} s",
                f"{RESUME_WITHIN:.0f} s",
                max(seconds) <= RESUME_WITHIN,
            )
            for what, seconds in waits.items()
        ),
        none_of("inputs set aside", set_aside),
        none_of("violations", kinds.total()),
        *(Figure(f"{kind}: {detail}", "") for kind, detail in verdict.violations[:_VIOLATIONS_SHOWN]),
    ]
