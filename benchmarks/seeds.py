"""Counts the new findings that a change of seed alone raises against a baseline.

It makes a baseline from the default run at three seeds, and runs ten others against it.
Usage: seeds.py FOLDER. The runs stay in the folder, and those already there are not repeated.
"""

import sys
from pathlib import Path

import opconform
from opconform import Status

if __name__ == "__main__":
    folder = Path(sys.argv[1])
    baseline = folder / "baseline.toml"
    if not (folder / "3").exists():
        for seed in range(3):
            result = opconform.run(seed=seed, out=folder / str(seed), resume=True)
            held = opconform.write_baseline(result.folder, baseline).findings
            print(f"seed {seed}: the baseline holds {held} findings", flush=True)
    for seed in range(3, 13):
        result = opconform.run(seed=seed, baseline=baseline, out=folder / str(seed), resume=True)
        variants = sum(finding.variant for finding in result.findings)
        news = [finding for finding in result.findings if finding.status is not Status.KNOWN]
        print(f"seed {seed}: exit {result.exit_code}, {variants} variants", flush=True)
        for each in news:
            print("   ", each.status, *each.cell, each.kind, each.trigger, each.symptom, flush=True)
