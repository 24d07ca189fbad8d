"""The bench: workers of torch in which a fault can be planted, and the tests to run on them."""

import os
import sys
import tempfile
from contextlib import closing, contextmanager
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np

from detecting import gradcheck, naive
from opconform.backends.process import Worker
from opconform.backends.table import BACKENDS
from opconform.checks.values import ValueCheck
from opconform.model.dtypes import DTYPES
from opconform.model.plan import Selection
from opconform.model.vocabulary import CheckName, Outcome, Status
from opconform.runner.unit import run_unit
from opconform.subjects.catalogue import built_in

BENCHMARKS = Path(__file__).parents[1]
JOBS = 2
TIMEOUT = 20


class Bench:
    """Runs a test of a subject with the fault of a given name, or with none on torch itself.

    A worker's new child plants the fault that the file ``switch`` names.
    """

    def __init__(self, switch, seed):
        self._switch, self._seed = switch, seed
        path = os.pathsep.join(map(str, (BENCHMARKS / "planted/startup", BENCHMARKS)))
        variables = {"PYTHONPATH": path, "PLANTED": str(switch)}
        self._workers = {
            each.name: Worker(
                replace(each, environment=each.environment | variables), None, TIMEOUT
            )
            for each in (BACKENDS["torch"], BACKENDS["torch:compile"])
        }
        self._eager = self._workers["torch"]
        # The faults of one op are all compared with the same results of torch itself.
        self.findings, self.naive_failures = cache(self.findings), cache(self.naive_failures)

    def close(self):
        for worker in self._workers.values():
            worker.close()

    def findings(self, subject, cases, fault="", backend="torch"):
        """The ids of opconform's findings, without the flaky ones."""
        self._plant(fault)
        selection = Selection(self._seed, cases, tuple(DTYPES), (), checks=tuple(CheckName))
        [result] = run_unit(built_in()[subject], selection, 0, [self._workers[backend]])
        if result.errors:
            sys.exit(f"{fault or subject}: {result.errors}")
        return {each.finding.id for each in result.evidence if each.finding.status is Status.NEW}

    def gradcheck_failures(self, op, cases, thorough, fault=""):
        """The indices of the cases that `gradcheck` fails."""
        self._plant(fault)
        return gradcheck.failures(built_in()[op], self._eager, self._seed, cases, thorough)

    @np.errstate(all="ignore")
    def naive_failures(self, op, cases, fault=""):
        """The indices of the cases that the naive test fails."""
        self._plant(fault)
        check = ValueCheck(built_in()[op], self._eager)
        return {i for i in range(cases) if not naive.passes(self._naive_case(op, i), check)}

    @np.errstate(all="ignore")
    def naive_fails_a_right_result(self, op, cases):
        """Whether the naive test fails a result of torch itself that opconform passes."""
        failed = self.naive_failures(op, cases)
        self._plant("")
        check = ValueCheck(built_in()[op], self._eager)
        return any(check(self._naive_case(op, i)).outcome is Outcome.PASSED for i in failed)

    def _naive_case(self, op, index):
        return naive.normal_case(built_in()[op], self._seed, index)

    def _plant(self, fault):
        for worker in self._workers.values():
            worker.restart()
        self._switch.write_text(fault)


@contextmanager
def open_bench(seed):
    with (
        tempfile.TemporaryDirectory() as scratch,
        closing(Bench(Path(scratch, "fault"), seed)) as bench,
    ):
        yield bench


def caught_at(budgets, failures, subject, fault):
    """For each budget, whether a test has failures with the fault that it has not without.

    The cases of a budget begin with those of any smaller one, so a catch is not run again.
    """
    caught = False
    for cases in budgets:
        caught = caught or bool(failures(subject, cases, fault) - failures(subject, cases))
        yield caught


def print_counts(columns, kinds, caught):
    """Print how many faults of each kind were caught. ``caught`` has a row of flags for each."""
    print(f"{'':18} faults", *columns, sep=" | ")
    for kind in (*kinds, "all"):
        rows = [row for name, row in caught.items() if kind in ("all", name.partition("/")[0])]
        if rows:
            cells = (f"{sum(row[n] for row in rows):{len(head)}}" for n, head in enumerate(columns))
            print(f"{kind:18} {len(rows):6}", *cells, sep=" | ")
