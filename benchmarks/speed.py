"""Counts the checked cases per second of opconform and its rivals, and where opconform's time goes.

Each is run at two budgets, and the smaller is taken from the larger, so that starting is left out.
Starting includes drawing the first 1,000 cases of a user's spec, to see that it can be drawn.
The rates are by the clock, on one core. opconform runs once with shapes as small as the rivals'
are, and once with its built-in specs, which have long cases too. The shares are of the CPU time of
all its processes, with the small shapes. Linux only.
"""

import argparse
import os
import sys
import tempfile
from collections import Counter
from functools import partial
from pathlib import Path

import numpy as np
from measuring import OPCONFORM, execute, measured
from rivals import LONGEST, MOST_AXES, OPS

import opconform
from opconform.spec.files import built_in_files

HERE = Path(__file__).parent
# For each, the bare loop's larger budget, which takes it some seconds.
FRAMEWORKS = {"torch": 60_000, "tensorflow": 20_000, "onnxruntime": 5000}
ROUNDS = 3


def write_small_specs(folder):
    """Copy the specs of the ops, with the rivals' limits on each tensor's shape."""
    limits = f", rank: [0, {MOST_AXES}], longest: {LONGEST}}}\n"
    for file in built_in_files().values():
        if file.stem in OPS:
            lines = file.read_text().splitlines(keepends=True)
            small = (x[:-2] + limits if "{tensor:" in x else x for x in lines)
            (folder / file.name).write_text("".join(small))


def rival(name, framework, cases):
    """The checked cases and the seconds."""
    with measured() as cost:
        execute(sys.executable, HERE / "rivals.py", name, framework, cases)
    return cases * len(OPS), cost.seconds


def harness(specs, framework, cases, **variables):
    """The checked cases and the seconds. Inferences and invalid calls cost, and do not count."""
    with tempfile.TemporaryDirectory() as out:
        options = [f"--backend={framework}", *(f"--op={op}" for op in OPS)]
        options += [f"--specs={specs}"] if specs else []
        options += ["--dtype=float32", f"--cases={cases}", "--jobs=1", f"--out={out}"]
        with measured() as cost:
            execute(*OPCONFORM, "run", *options, "--exit-zero", **variables)
        counts = opconform.open_run(out).total(framework)
    return counts.passed + counts.failed, cost.seconds


def rates(*contenders):
    """The cases per second of each contender, which is a measure and its two budgets.

    They take turns, since a shared machine changes its speed by the second. All rounds are added
    up: to take the best one would favour the shortest runs.
    """
    runs = [partial(measure, n) for measure, *budgets in contenders for n in budgets]
    totals = np.sum([[run() for run in runs] for _ in range(ROUNDS)], axis=0)
    pairs = zip(totals[::2], totals[1::2], strict=True)
    return [(more - cases) / (longer - seconds) for (cases, seconds), (more, longer) in pairs]


def stages(specs, framework):
    """The share of each stage in the CPU time of a run, as text."""
    seconds = Counter()
    with tempfile.NamedTemporaryFile("r") as log:
        harness(specs, framework, 4000, PYTHONPATH=str(HERE / "stages"), STAGES=log.name)
        for stage, spent in (line.split("\t") for line in log):
            seconds[stage] += float(spent)
    del seconds["starting"]
    return ", ".join(f"{name} {n / seconds.total():.0%}" for name, n in seconds.most_common())


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("frameworks", nargs="*", help=f"by default {', '.join(FRAMEWORKS)}")
    frameworks = parser.parse_args().frameworks or FRAMEWORKS
    if unknown := set(frameworks).difference(FRAMEWORKS):
        parser.error(f"unknown framework: {', '.join(sorted(unknown))}")
    os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])
    with tempfile.TemporaryDirectory() as specs:
        write_small_specs(Path(specs))
        for framework in frameworks:
            ours, built_in, loop, suite = rates(
                (partial(harness, specs, framework), 1000, 11_000),
                (partial(harness, None, framework), 1000, 6000),
                (partial(rival, "loop", framework), 100, FRAMEWORKS[framework]),
                (partial(rival, "hypothesis", framework), 50, 800),
            )
            print(f"{framework}: opconform {ours:,.0f}, and {built_in:,.0f} on the built-in specs")
            print(f"  bare loop {loop:,.0f}: opconform checks {ours / loop:.2f} times as many")
            print(f"  Hypothesis {suite:,.0f}: opconform checks {ours / suite:.1f} times as many")
            print(f"  {stages(specs, framework)}")
