"""Times `opconform report` on some runs, with its memory and the size of its index. Linux only."""

import argparse
import resource
import tempfile
from pathlib import Path

from measuring import OPCONFORM, execute, measured

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("runs", nargs="+", metavar="RUN", help="a run folder")
    runs = parser.parse_args().runs
    with tempfile.TemporaryDirectory() as scratch:
        site = Path(scratch, "site")
        with measured() as cost:
            execute(*OPCONFORM, "report", *runs, "--out", site)
        index = (site / "index.html").stat().st_size
    memory = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * 1024
    print(
        f"{cost.seconds:.0f} s, {cost.cpu_seconds:.0f} s of CPU,",
        f"{memory / 1e9:.2f} GB of memory, an index of {index / 1e6:.2f} MB",
    )
