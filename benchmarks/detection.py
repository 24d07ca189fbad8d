"""Plants faults in torch one by one, and counts those that opconform and a usual test catch.

A test catches a fault if it gives a finding, or fails a case, that it does not on torch itself.
The usual test of values is `allclose` on normal inputs, and that of derivatives is
`torch.autograd.gradcheck`. Linux only.
"""

import argparse
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

from detecting import derivatives, values
from detecting.bench import JOBS
from planted import DERIVATIVES, FAULTS

PARTS = {"values": (FAULTS, values.report), "derivatives": (DERIVATIVES, derivatives.report)}


def selectors_of(part, name):
    """The words that select a fault: its name, its kind and its part."""
    return {name, name.partition("/")[0], part}


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    about = "or KIND, or `values` or `derivatives`; by default all"
    parser.add_argument("faults", nargs="*", metavar="KIND/OP", help=about)
    parser.add_argument("--seed", type=int, default=0)
    given = parser.parse_args()
    wanted = set(given.faults or PARTS)
    known = (selectors_of(part, name) for part, (faults, _) in PARTS.items() for name in faults)
    if unknown := wanted.difference(*known):
        parser.error(f"unknown fault: {', '.join(sorted(unknown))}")
    with ProcessPoolExecutor(JOBS, get_context("spawn")) as pool:
        for part, (faults, report) in PARTS.items():
            if names := [name for name in faults if selectors_of(part, name) & wanted]:
                report(pool, given.seed, names)
