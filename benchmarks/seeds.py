"""Shows whether the gate stays green when only the seed changes.

It makes a baseline from seed 0 of the whole catalogue on the default backends, and runs ten other
seeds against it. For each it prints the exit code, and the findings whose status is not `known`.
The runs stay in the folder, and those already there are not repeated.
"""

import argparse
from pathlib import Path

import opconform
from opconform import Status, defaults

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, nargs="?", default=Path("runs/seeds"))
    parser.add_argument("--cases", type=int, default=defaults.CASES)
    given = parser.parse_args()
    baseline, options = given.folder / "baseline.toml", {"cases": given.cases, "resume": True}
    if not baseline.exists():
        first = opconform.run(out=given.folder / "0", **options)
        print(f"seed 0: {opconform.write_baseline(first.folder, baseline).findings} findings")
    for seed in range(1, 11):
        night = opconform.run(seed=seed, baseline=baseline, out=given.folder / str(seed), **options)
        news = [finding for finding in night.findings if finding.status is not Status.KNOWN]
        print(f"seed {seed}: exit {night.exit_code}, {len(news)} not known", *night.incomplete)
        for each in news:
            print("   ", each.status, *each.cell, each.kind, each.trigger, each.symptom, flush=True)
