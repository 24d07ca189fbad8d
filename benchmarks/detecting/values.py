"""Counts the faults of values and of inference that opconform and the naive test catch."""

from functools import partial

from planted import FAULTS, KINDS

from detecting.bench import BENCHMARKS, JOBS, caught_at, open_bench, print_counts
from opconform.formats.baseline.files import read_baseline
from opconform.history.notes import note_on

BUDGETS = (30, 100, 1000)
CONTROL_CASES = 100  # of each op, on torch itself


def catches(bench, name):
    """Whether opconform catches a fault at each budget, and then whether the naive test does.

    Compiling is slow. So only opconform is run on such a fault, and only at the largest budget.
    All else counts as a miss.
    """
    fault = FAULTS[name]
    ours = partial(bench.findings, backend=fault.backend)
    if fault.backend == "torch":
        tests = (ours, bench.naive_failures)
        return [each for test in tests for each in caught_at(BUDGETS, test, fault.op, name)]
    [caught] = caught_at(BUDGETS[-1:], ours, fault.op, name)
    return [caught and n == BUDGETS[-1] for n in BUDGETS] + [False] * len(BUDGETS)


def measure(seed, names):
    """The catches; and on torch itself, opconform's findings and the naive test's false alarms."""
    ops = {FAULTS[name].op for name in names}
    with open_bench(seed) as bench:
        caught = {name: catches(bench, name) for name in names}
        findings = set().union(*(bench.findings(op, CONTROL_CASES, backend="torch") for op in ops))
        alarms = {op for op in ops if bench.naive_fails_a_right_result(op, CONTROL_CASES)}
    return caught, findings, alarms


def report(pool, seed, names):
    ops = sorted({FAULTS[name].op for name in names})
    shares = [[name for name in names if FAULTS[name].op in ops[job::JOBS]] for job in range(JOBS)]
    caught, findings, alarms = zip(*pool.map(partial(measure, seed), shares), strict=True)
    _print_catches({name: row for part in caught for name, row in part.items()})
    _print_control(len(ops), set().union(*findings), set().union(*alarms))


def _print_catches(caught):
    columns = [f"{test} {n}" for test in ("opconform", "naive") for n in BUDGETS]
    print_counts(columns, KINDS, caught)
    ours = {name: sum(row[: len(BUDGETS)]) for name, row in sorted(caught.items())}
    print("Missed:", *(name for name, budgets in ours.items() if budgets == 0))
    print(f"Caught only at {BUDGETS[-1]}:", *(name for name, n in ours.items() if n == 1))


def _print_control(op_count, findings, alarms):
    entries = read_baseline(BENCHMARKS.parent / "reports/baseline.toml").entries
    others = findings - {each.finding.id for each in entries if note_on(each.finding)}
    print(f"On torch itself, at {CONTROL_CASES} cases of each of these {op_count} ops:")
    print(f"opconform has {len(findings)} findings")
    print(f"{len(others)} of them are not in our baseline with a note", *sorted(others))
    print(f"the naive test fails a right result of {len(alarms)} ops", flush=True)
