"""Measures at what share of an op's points finite differences can judge torch's derivative.

A point is one element of a derivative, in a case of `--check gradients` that torch has a binding
for. It is conclusive if its accepted range is narrow beside the derivative, or spans a kink. Each
case weighs the same, and one whose derivative cannot be estimated counts as 0. torch is not run.
"""

import argparse
from concurrent.futures import ProcessPoolExecutor
from functools import partial

import numpy as np

from opconform import defaults
from opconform.model.target import Target
from opconform.model.vocabulary import CheckName
from opconform.oracle.expectation import Undecidable
from opconform.subjects.catalogue import built_in

FACTS = {"backend": "torch", "device": "cpu", "eager": True, "derives": True, "inference": None}
TORCH, ENOUGH = Target("torch", FACTS), 0.9


@np.errstate(all="ignore")
def share_of(op, cases):
    """The mean over an op's cases of the share of conclusive points, or why there is none."""
    if isinstance(subject := built_in().derived(CheckName.GRADIENTS, op), str):
        return subject
    shares, refusal = [], None
    for case in (subject.draw(defaults.SEED, index) for index in range(cases)):
        if reason := subject.refusal(case, TORCH):
            refusal = reason
            continue
        try:
            found = subject.estimates(case, TORCH)
        except Undecidable:
            shares.append(0)
            continue
        if tried := sum(each.tried.sum() for each in found):
            shares.append(sum((each.conclusive & each.tried).sum() for each in found) / tried)
    return float(np.mean(shares)) if shares else f"torch: {refusal}"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cases", type=int, default=defaults.OTHER_CASES["gradients"])
    ops, measure = built_in().ops, partial(share_of, cases=parser.parse_args().cases)
    with ProcessPoolExecutor() as pool:
        found = dict(zip(ops, pool.map(measure, ops), strict=True))
    shares = {op: each for op, each in found.items() if not isinstance(each, str)}
    low = sorted((op for op in shares if shares[op] < ENOUGH), key=shares.get)
    print(f"{len(shares) - len(low)} of {len(shares)} ops have at least {ENOUGH:.0%} conclusive")
    print(f"The mean is {np.mean(list(shares.values())):.1%}. Below:")
    print(", ".join(f"{op} {shares[op]:.0%}" for op in low))
    for reason in sorted({each for each in found.values() if isinstance(each, str)}):
        print(reason, *(op for op in ops if found[op] == reason))
