"""Rebuilds our own report: the baseline, each backend's page, the summary and the site.

It runs each part that is due, in runs/report, and publishes it as it ends. Stop it at any time, and
it goes on from there. To run a part anew, delete its file in reports/backends and its run folder.
Subjects whose cases have changed since are then run again, for the baseline alone.
"""

import argparse
from collections import defaultdict
from pathlib import Path

from judge import write_seen
from pages import write_pages
from parts import CHECKS, due_parts, write_parts

import opconform
from opconform import defaults
from opconform.backends.table import BACKENDS
from opconform.formats.baseline.files import read_baseline, write_files
from opconform.formats.baseline.model import Baseline
from opconform.formats.run.database import read_run
from opconform.model.plan import check_of
from opconform.report.rendering import slug
from opconform.runner.digest import digest_on
from opconform.spec.code import digest
from opconform.subjects.catalogue import Catalogue

HERE = Path(__file__).parent
BASELINE, SITE, RUNS = HERE / "baseline.toml", HERE / "site", HERE.parent / "runs/report"


def due_runs(backends, checks):
    """By name, the backends and checks of each run that is due. Most parts have a run of their own.

    The default backends take their ops in one run, where each is a witness for the others. All take
    their gradients in one, since the reference's differences cost more than most frameworks' calls.
    """
    runs = {}
    for backend, check in due_parts():
        if backend not in (backends or [backend]) or check not in (checks or [check]):
            continue
        if check == "values" and backend in defaults.BACKENDS:
            runs[check] = (defaults.BACKENDS, CHECKS[check])
        elif check == "gradients":
            runs.setdefault(check, ([], CHECKS[check]))[0].append(backend)
        else:
            runs[f"{check}-{slug(backend)}"] = ([backend], CHECKS[check])
    return runs


def outdated_runs(backends, checks):
    """By name, the backends, checks and ops of each run that renews an outdated record."""
    catalogue, outdated = Catalogue(), defaultdict(dict)
    for subject, series in read_baseline(BASELINE).record.items():
        check = check_of(subject)
        if checks and check not in checks:
            continue
        recorded = {(each.backend, each.digest) for each in series}
        for backend in {each.backend for each in series}.intersection(backends or BACKENDS):
            if (backend, now := digest_on(catalogue[subject], BACKENDS[backend])) not in recorded:
                outdated[check][backend, subject] = now
    return {
        f"{check}-{digest(*sorted(own.values()))}": (
            sorted({backend for backend, _ in own}),
            CHECKS[check],
            sorted({subject.removeprefix(f"{check}.") for _, subject in own}),
        )
        for check, own in outdated.items()
    }


def forget(run):
    """Take a run's subjects out of the baseline. It would keep the findings of older cases."""
    ran = {cell[:2] for cell in read_run(run).counts}
    old = read_baseline(BASELINE)
    kept = Baseline(
        tuple(each for each in old.entries if each.finding.cell[:2] not in ran),
        frozenset(cell for cell in old.supported if cell[:2] not in ran),
        {op: tuple(s for s in own if s.cell[:2] not in ran) for op, own in old.record.items()},
        compact=True,
    )
    write_files(BASELINE, kept)


def record(run):
    forget(run)
    opconform.write_baseline(run, BASELINE, compact=True)
    write_seen(run)


def publish(runs):
    for run in runs:
        record(run)
    write_parts(runs)
    write_pages()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "runs",
        nargs="*",
        type=Path,
        help="publish a run, with any later ones of a few ops",
    )
    parser.add_argument("--backend", action="append", help="only the parts of this backend")
    parser.add_argument("--check", action="append", choices=CHECKS, help="only those of this check")
    given = parser.parse_args()
    if given.runs:
        publish(given.runs)
        raise SystemExit
    for name, (backends, checks) in due_runs(given.backend, given.check).items():
        print(f"Running {name}", flush=True)
        result = opconform.run(backends=backends, checks=checks, out=RUNS / name, resume=True)
        publish([result.folder])
    for name, (backends, checks, ops) in outdated_runs(given.backend, given.check).items():
        print(f"Running {name}", flush=True)
        out = RUNS / name
        record(
            opconform.run(backends=backends, checks=checks, ops=ops, out=out, resume=True).folder
        )
    if runs := [each.parent for each in sorted(RUNS.glob("*/run.sqlite"))]:
        site = opconform.write_site(runs, out=SITE, baseline=BASELINE)
        print(f"The site is {site.index}", *site.incomplete, sep="\nIt is incomplete: ")
