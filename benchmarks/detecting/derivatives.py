"""Counts the wrong derivatives that opconform and `torch.autograd.gradcheck` catch."""

from functools import partial

from planted import DERIVATIVE_KINDS, DERIVATIVES

from detecting.bench import JOBS, caught_at, open_bench, print_counts

BUDGETS = (30, 100, 400)
GRADCHECK_CASES = 30


def catches(bench, name):
    """Whether opconform catches one at each budget; then gradcheck, as usual and thorough."""
    op = DERIVATIVES[name].op
    row = list(caught_at(BUDGETS, bench.findings, f"gradients.{op}", name))
    for thorough in (False, True):
        failures = partial(bench.gradcheck_failures, op, GRADCHECK_CASES, thorough)
        row.append(bool(failures(name) - failures()))
    return row


def measure(seed, names):
    with open_bench(seed) as bench:
        return {name: catches(bench, name) for name in names}


def report(pool, seed, names):
    parts = pool.map(partial(measure, seed), [names[job::JOBS] for job in range(JOBS)])
    caught = {name: row for part in parts for name, row in part.items()}
    columns = [*(f"opconform {n}" for n in BUDGETS), "gradcheck", "thorough"]
    print_counts(columns, DERIVATIVE_KINDS, caught)
    print("Missed:", *sorted(name for name, row in caught.items() if not any(row[: len(BUDGETS)])))
