"""Times the default run on all backends, and takes the memory of its largest process. Linux only.

Other options go to `opconform run`, as in: all_backends.py --out runs/all
"""

import argparse
import subprocess
import sys

from measuring import OPCONFORM, largest_process, measured

if __name__ == "__main__":
    _, options = argparse.ArgumentParser(description=__doc__).parse_known_args()
    command = [*OPCONFORM, "run", "--backend=all", "--jobs=2", "--exit-zero", *options]
    with measured(largest_process) as cost:
        exit_code = subprocess.call(command)
    print(f"{cost.seconds / 60:.1f} minutes; largest process {cost.memory / 1e9:.2f} GB")
    sys.exit(exit_code)
