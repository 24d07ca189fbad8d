"""Plants faults in torch one by one, and counts those that opconform and a naive test catch.

A fault is caught if it gives a finding, or fails a case, that torch itself does not. The cases of
a budget begin with those of any smaller one, so a fault that is caught is not run again.
Wrong derivatives are put to `torch.autograd.gradcheck` in the naive test's place. Linux only.
"""

import argparse
import os
import sys
import tempfile
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing
from dataclasses import replace
from functools import cache, partial
from multiprocessing import get_context
from pathlib import Path

import gradcheck
import naive
import numpy as np
from planted import DERIVATIVE_KINDS, DERIVATIVES, FAULTS, KINDS

from opconform.backends.process import Worker
from opconform.backends.table import BACKENDS
from opconform.checks.values import ValueCheck
from opconform.formats.baseline.files import read_baseline
from opconform.history.notes import note_on
from opconform.model.dtypes import DTYPES
from opconform.model.plan import Selection
from opconform.model.vocabulary import CheckName, Outcome, Status
from opconform.runner.unit import run_unit
from opconform.subjects.catalogue import Catalogue

HERE = Path(__file__).parent
BUDGETS = (30, 100, 1000)
GRADIENT_BUDGETS = (30, 100, 400)
GRADCHECK_CASES = 30
JOBS = 2


class Bench:
    def __init__(self, switch, seed):
        self._switch, self._seed, self._specs = switch, seed, Catalogue([])
        path = os.pathsep.join(map(str, (HERE / "planted/startup", HERE)))
        variables = {"PYTHONPATH": path, "PLANTED": str(switch)}
        self._workers = {
            each.name: Worker(replace(each, environment=each.environment | variables), None, 20)
            for each in (BACKENDS["torch"], BACKENDS["torch:compile"])
        }
        self._worker = self._workers["torch"]
        self.findings, self.naive_failures = cache(self.findings), cache(self.naive_failures)

    def close(self):
        for worker in self._workers.values():
            worker.close()

    def _plant(self, fault):
        for worker in self._workers.values():
            worker.restart()
        self._switch.write_text(fault)

    def findings(self, op, cases, fault="", backend="torch"):
        self._plant(fault)
        selection = Selection(self._seed, cases, tuple(DTYPES), (), checks=tuple(CheckName))
        [result] = run_unit(self._specs[op], selection, 0, [self._workers[backend]])
        if result.errors:
            sys.exit(f"{fault or op}: {result.errors}")
        return {each.finding.id for each in result.evidence if each.finding.status is Status.NEW}

    def gradcheck_failures(self, op, thorough, fault=""):
        self._plant(fault)
        return gradcheck.failures(
            self._specs[op], self._worker, self._seed, GRADCHECK_CASES, thorough
        )

    def _naive_case(self, op, index):
        return naive.normal_case(self._specs[op], self._seed, index)

    @np.errstate(all="ignore")
    def naive_failures(self, op, cases, fault=""):
        self._plant(fault)
        check = ValueCheck(self._specs[op], self._worker)
        return {i for i in range(cases) if not naive.passes(self._naive_case(op, i), check)}

    @np.errstate(all="ignore")
    def naive_cries_wolf(self, op):
        """Whether it fails a case of torch itself in which the result is within its error bound."""
        failed = self.naive_failures(op, 100)
        self._plant("")
        check = ValueCheck(self._specs[op], self._worker)
        return any(check(self._naive_case(op, i)).outcome is Outcome.PASSED for i in failed)


def least_budget(failures, name, budgets=BUDGETS):
    op = FAULTS[name].op
    return next((n for n in budgets if failures(op, n, name) - failures(op, n)), None)


def least_budgets(bench, name):
    """opconform's and the naive test's. Compiled code is run only at the default budget, by us."""
    if (backend := FAULTS[name].backend) != "torch":
        return least_budget(partial(bench.findings, backend=backend), name, BUDGETS[-1:]), None
    return least_budget(bench.findings, name), least_budget(bench.naive_failures, name)


def measure(seed, names):
    with (
        tempfile.TemporaryDirectory() as scratch,
        closing(Bench(Path(scratch, "fault"), seed)) as bench,
    ):
        ops = {FAULTS[name].op for name in names}
        budgets = {name: least_budgets(bench, name) for name in names}
        found = set().union(*(bench.findings(op, 100) for op in ops))
        return budgets, found, set(filter(bench.naive_cries_wolf, ops))


def measure_derivatives(seed, names):
    """For each, whether opconform catches it at each budget, and gradcheck as usual or thorough."""
    with (
        tempfile.TemporaryDirectory() as scratch,
        closing(Bench(Path(scratch, "fault"), seed)) as bench,
    ):
        caught = {}
        for name in names:
            op, theirs = DERIVATIVES[name].op, bench.gradcheck_failures
            ours = partial(bench.findings, f"gradients.{op}")
            least = next((n for n in GRADIENT_BUDGETS if ours(n, name) - ours(n)), None)
            caught[name] = [least is not None and least <= n for n in GRADIENT_BUDGETS]
            caught[name] += (bool(theirs(op, x, name) - theirs(op, x)) for x in (False, True))
        return caught


def report_derivatives(pool, seed, names):
    parts = pool.map(partial(measure_derivatives, seed), [names[job::JOBS] for job in range(JOBS)])
    caught = {name: row for part in parts for name, row in part.items()}
    print(f"{'':18} derivatives | opconform at", *GRADIENT_BUDGETS, "| gradcheck, thorough")
    for kind in (*DERIVATIVE_KINDS, ""):
        rows = [row for name, row in caught.items() if name.startswith(kind)]
        cells = (f"{sum(column):5}" for column in zip(*rows, strict=True))
        print(f"{kind or 'all':18} {len(rows):11} |", *cells)
    print("Missed:", *(name for name, row in caught.items() if not row[len(GRADIENT_BUDGETS) - 1]))


def print_table(budgets):
    rows = {kind: [v for k, v in budgets.items() if k.startswith(kind)] for kind in KINDS}
    print(f"{'':18} faults |", "opconform at", *BUDGETS, "| naive at", *BUDGETS)
    for kind, row in {**rows, "all": list(budgets.values())}.items():
        caught = Counter(
            (side, n)
            for both in row
            for side in (0, 1)
            for n in BUDGETS
            if n >= (both[side] or 1e9)
        )
        cells = (f"{caught[side, n]:5}" for side in (0, 1) for n in BUDGETS)
        print(f"{kind:18} {len(row):6} |", *cells)
    for least in (None, BUDGETS[-1]):
        names = (name for name, (ours, _) in budgets.items() if ours == least)
        print(f"Caught only at {least}:" if least else "Missed:", *sorted(names), flush=True)


def report_faults(pool, seed, names):
    ops = sorted({FAULTS[name].op for name in names})
    shares = [[n for n in names if FAULTS[n].op in ops[job::JOBS]] for job in range(JOBS)]
    budgets, found, wolves = zip(*pool.map(partial(measure, seed), shares), strict=True)
    print_table({name: both for part in budgets for name, both in part.items()})
    found, entries = (
        set().union(*found),
        read_baseline(HERE.parent / "reports/baseline.toml").entries,
    )
    unjudged = found - {each.finding.id for each in entries if note_on(each.finding)}
    print(f"On torch itself, at 100 cases of each of these {len(ops)} ops:")
    print(
        f"opconform has {len(found)} findings, {len(unjudged)} not judged real", *sorted(unjudged)
    )
    print(f"the naive test fails a right result of {sum(map(len, wolves))} ops")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    about = "or KIND, or `values` or `derivatives`; by default all"
    parser.add_argument("faults", nargs="*", metavar="KIND/OP", help=about)
    parser.add_argument("--seed", type=int, default=0)
    given = parser.parse_args()
    parts = {"values": (FAULTS, report_faults), "derivatives": (DERIVATIVES, report_derivatives)}
    with ProcessPoolExecutor(JOBS, get_context("spawn")) as pool:
        for part, (faults, report) in parts.items():
            wanted = set(given.faults or [part])
            if names := [n for n in faults if {n, n.partition("/")[0], part} & wanted]:
                report(pool, given.seed, names)
