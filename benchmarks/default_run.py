"""Times the default run with two jobs and with one, and exits 1 if their results differ."""

import argparse
import sys
import tempfile
from pathlib import Path

from measuring import OPCONFORM, execute, measured


def results_with(jobs, out):
    """Make and time the run, and give its CSV files, cases and reproducers by name."""
    with measured() as cost:
        done = execute(*OPCONFORM, "run", f"--jobs={jobs}", f"--out={out}", "--exit-zero")
    print(f"--jobs {jobs}: {cost.seconds:.0f} s, {cost.cpu_seconds:.0f} s of CPU")
    print(done.stdout, flush=True)
    return {path.name: path.read_bytes() for path in (*out.glob("*.csv"), *out.glob("findings/*"))}


if __name__ == "__main__":
    argparse.ArgumentParser(description=__doc__).parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        two, one = (results_with(jobs, Path(scratch, str(jobs))) for jobs in (2, 1))
    different = sorted(name for name in one.keys() | two.keys() if one.get(name) != two.get(name))
    print(f"{len(different)} of {len(one)} CSV files, cases and reproducers differ", *different)
    sys.exit(bool(different))
