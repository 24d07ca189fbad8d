"""Measures how soon opconform starts, and how a run grows with its jobs and its cases.

The two times of starting are medians of five; the longer runs are made once. Linux only.
"""

import argparse
import tempfile
from statistics import median

from measuring import OPCONFORM, execute, largest_process, measured

import opconform


def cost_of(*arguments):
    with measured(largest_process) as cost:
        execute(*OPCONFORM, *arguments)
    return cost


def run(*options):
    with tempfile.TemporaryDirectory() as out:
        return cost_of("run", *options, f"--out={out}", "--exit-zero")


def median_seconds(measure, *arguments):
    return median(measure(*arguments).seconds for _ in range(5))


def every(step):
    """The options that select one op in ``step``."""
    return [f"--op={each.op}" for each in opconform.list_ops()[::step]]


if __name__ == "__main__":
    argparse.ArgumentParser(description=__doc__).parse_args()
    print(f"--help: {median_seconds(cost_of, '--help'):.2f} s")
    print(f"one op: {median_seconds(run, '--op=add', '--backend=onnxruntime'):.2f} s")
    one, two = (run(*every(10), f"--jobs={jobs}").seconds for jobs in (1, 2))
    print(f"every 10th op: {one:.0f} s with one job, {two:.0f} s with two ({one / two:.2f} times)")
    usual, long = (run(*every(50), f"--cases={n}") for n in (1000, 10_000))
    print(
        "every 50th op, at ten times the cases:",
        f"{long.seconds / usual.seconds:.1f} times the {usual.seconds:.0f} s, and",
        f"{long.memory / usual.memory:.2f} times the {usual.memory / 1e9:.2f} GB",
        "of the largest process",
    )
