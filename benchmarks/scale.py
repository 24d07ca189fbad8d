"""Times `--check scale` on each default backend, with the memory of all its processes together.

It prints a row of Markdown for each. Other options go to `opconform run`. The runs go to
runs/scale, which must be new. Linux only.
"""

import argparse

from measuring import OPCONFORM, execute, measured, total_proportional

import opconform
from opconform import defaults

OUTCOMES = ("passed", "failed", "unsupported", "skipped", "inconclusive")


def row_of(backend, options):
    out = f"runs/scale/{backend}"
    command = [*OPCONFORM, "run", "--check=scale", f"--backend={backend}", f"--out={out}"]
    with measured(total_proportional) as cost:
        execute(*command, "--exit-zero", *options)
    result = opconform.open_run(out)
    total = result.total()
    counts = [getattr(total, outcome) for outcome in OUTCOMES]
    figures = (f"{n:,}" for n in (*counts, len(result.findings), len(result.defects)))
    return backend, *figures, f"{cost.seconds:.0f} s", f"{cost.memory / 1e9:.1f} GB"


def print_row(*cells):
    print(f"| {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    _, options = argparse.ArgumentParser(description=__doc__).parse_known_args()
    print_row("backend", *OUTCOMES, "findings", "defects", "time", "memory")
    for backend in defaults.BACKENDS:
        print_row(*row_of(backend, options))
