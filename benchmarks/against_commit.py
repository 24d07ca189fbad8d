"""Times `opconform run` of this checkout against that of another commit, start included.

The other commit is installed beside the frameworks of this environment, and the two take turns.
By default they check a dozen ops of as many families, on one core. Linux only.
"""

import argparse
import csv
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import median

from measuring import OPCONFORM, execute, measured

ROOT = Path(__file__).parents[1]
OPS = (
    *("add", "exp", "gelu", "sum", "matmul", "conv2d"),
    *("layer_norm", "take", "concat", "sort", "fft", "astype"),
)
# Columns of summary.csv, which every commit writes.
CHECKS = ("passed", "failed", "static_passed", "static_failed")


def install(commit, folder):
    """Install a commit, and give the environment in which it takes the place of this checkout."""
    source, target = folder / "source", folder / "installed"
    source.mkdir()
    archive = subprocess.check_output(["git", "-C", ROOT, "archive", commit])
    subprocess.run(["tar", "-x", "-C", source], input=archive, check=True)
    execute(sys.executable, "-m", "pip", "install", "--no-deps", "--target", target, source)
    return {"PYTHONPATH": str(target)}


def measure(options, variables, folder):
    """The seconds of a run, and the number of cases and inferences that came to a verdict."""
    out = tempfile.mkdtemp(prefix="run-", dir=folder)
    with measured() as cost:
        execute(*OPCONFORM, "run", *options, "--exit-zero", "--out", out, **variables)
    with Path(out, "summary.csv").open(newline="", encoding="utf-8") as file:
        return cost.seconds, sum(int(row[key]) for row in csv.DictReader(file) for key in CHECKS)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("commit")
    parser.add_argument("--default-run", action="store_true", help="every op, on every core")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument(
        "--keep", metavar="DIR", help="an existing folder in which to leave the runs"
    )
    given = parser.parse_args()
    options = [] if given.default_run else ["--jobs=1", *(f"--op={op}" for op in OPS)]
    with tempfile.TemporaryDirectory() as scratch:
        contenders = {given.commit: install(given.commit, Path(scratch)), "this checkout": {}}
        if not given.default_run:
            os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])
        rounds = [
            [measure(options, x, given.keep or scratch) for x in contenders.values()]
            for _ in range(given.rounds)
        ]
    medians = []
    for name, runs in zip(contenders, zip(*rounds, strict=True), strict=True):
        medians.append(median(seconds for seconds, _ in runs))
        each = ", ".join(f"{seconds:.1f}" for seconds, _ in runs)
        print(f"{name}: {medians[-1]:.1f} s for {runs[0][1]:,} checks (the median of {each})")
    print(f"this checkout is {medians[0] / medians[1]:.2f} times as fast")
