"""Checked cases per second of opconform and its rivals, and where opconform's time goes.

Each is run at two budgets, and the smaller is taken from the larger, so that starting is left out.
That includes the trial draw of a user's spec, which takes its first 1,000 cases.
The times are by the clock, on one core. opconform runs once with shapes as small as the rivals'
are, and once with its built-in specs, some of whose cases have 200,000 elements. Linux only.
"""

import os
import subprocess
import sys
import tempfile
import time
from collections import Counter
from functools import partial
from pathlib import Path

import numpy as np
from rivals import LONGEST, MOST_AXES, OPS

import opconform
from opconform.spec.files import built_in_files

HERE = Path(__file__).parent
# With the cases of each op that the bare loop checks in some seconds.
FRAMEWORKS = {"torch": 60_000, "tensorflow": 20_000, "onnxruntime": 5000}
ROUNDS = 3


def cost_of(*arguments, **variables):
    before = time.perf_counter()
    command = [sys.executable, *map(str, arguments)]
    subprocess.run(command, env=os.environ | variables, capture_output=True, check=True)
    return time.perf_counter() - before


def write_small_specs(folder):
    limits = f", rank: [0, {MOST_AXES}], longest: {LONGEST}}}\n"
    for file in built_in_files().values():
        if file.stem in OPS:
            lines = file.read_text().splitlines(keepends=True)
            small = (x[:-2] + limits if "{tensor:" in x else x for x in lines)
            (folder / file.name).write_text("".join(small))


def rival(name, framework, cases):
    return cases * len(OPS), cost_of(HERE / "rivals.py", name, framework, cases)


def harness(specs, framework, cases, **variables):
    """The checked cases and the seconds. Inferences and invalid calls cost, and do not count."""
    with tempfile.TemporaryDirectory() as out:
        options = [f"--backend={framework}", *(f"--op={op}" for op in OPS)]
        options += [f"--specs={specs}"] if specs else []
        options += ["--dtype=float32", f"--cases={cases}", "--jobs=1", f"--out={out}"]
        seconds = cost_of("-m", "opconform", "run", *options, "--exit-zero", **variables)
        counts = opconform.open_run(out).total(framework)
    return counts.passed + counts.failed, seconds


def rates(*contenders):
    """Each is a measure and its two budgets. They take turns, and all rounds are added up.

    A shared machine changes its speed by the second, which favours the best of short runs.
    """
    runs = [partial(measure, n) for measure, *budgets in contenders for n in budgets]
    totals = np.sum([[run() for run in runs] for _ in range(ROUNDS)], axis=0)
    pairs = zip(totals[::2], totals[1::2], strict=True)
    return [(more - cases) / (longer - seconds) for (cases, seconds), (more, longer) in pairs]


def stages(specs, framework):
    seconds = Counter()
    with tempfile.NamedTemporaryFile("r") as log:
        harness(specs, framework, 4000, PYTHONPATH=str(HERE / "stages"), STAGES=log.name)
        for stage, spent in (line.split("\t") for line in log):
            seconds[stage] += float(spent)
    del seconds["starting"]
    return ", ".join(f"{name} {n / seconds.total():.0%}" for name, n in seconds.most_common())


if __name__ == "__main__":
    os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])
    with tempfile.TemporaryDirectory() as specs:
        write_small_specs(Path(specs))
        for framework in sys.argv[1:] or FRAMEWORKS:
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
