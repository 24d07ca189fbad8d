"""Times the default run on all backends, and watches the memory of its workers. Linux only.

Its arguments go to `opconform run`, as in: all_backends.py --out runs/all
"""

import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path


def descendants(process: str) -> list[str]:
    children = []
    with suppress(OSError):
        for listing in Path(f"/proc/{process}/task").glob("*/children"):
            children += listing.read_text().split()
    return [each for child in children for each in (child, *descendants(child))]


def peak_bytes(process: str) -> int:
    """The kernel's own high-water mark of the resident memory, shared libraries included."""
    with suppress(OSError):
        for line in Path(f"/proc/{process}/status").read_text().splitlines():
            if line.startswith("VmHWM:"):
                return int(line.split()[1]) * 1024
    return 0


if __name__ == "__main__":
    command = [sys.executable, "-m", "opconform", "run", "--backend=all", "--jobs=2", "--exit-zero"]
    start, peak = time.perf_counter(), 0
    with subprocess.Popen([*command, *sys.argv[1:]]) as run:
        while run.poll() is None:
            peak = max([peak, *map(peak_bytes, descendants(str(run.pid)))])
            time.sleep(1)
    print(f"{(time.perf_counter() - start) / 60:.1f} minutes; largest process {peak / 1e9:.2f} GB")
    sys.exit(run.returncode)
