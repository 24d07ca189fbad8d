"""Puts wrong and right kernels to `assert_conforms`, and to `torch.testing.assert_close`.

The usual test compares a kernel with torch's own op on normal values of one round size, in the
same dtypes, and its gradients too if it has a backward of its own. It needs triton and ninja.
Each line has a kernel, whether it is right, the verdicts of the two tests, and opconform's time.
"""

import argparse
import fnmatch
import time
import warnings

import torch
from own_kernels import ENTRIES, compiled

import opconform

DTYPES = ("float32", "float16", "bfloat16")


def usual_test(entry):
    torch.manual_seed(0)
    backward = "checks" in entry.options
    for dtype in entry.options.get("dtypes", DTYPES):
        kind = {"dtype": getattr(torch, dtype), "device": entry.options.get("device", "cpu")}
        given = [torch.randn(shape, **kind) for shape in entry.meaning.sizes.values()]
        results = []
        for function in (entry.meaning.plain, entry.kernel):
            operands = [x.clone().requires_grad_(backward) for x in given]
            result = function(*operands)
            weights = torch.linspace(-1, 1, result.numel(), **kind).view_as(result)
            results.append(
                [result, *(torch.autograd.grad(result, operands, weights) if backward else ())]
            )
        torch.testing.assert_close(*results)


def our_test(entry, seed):
    op = entry.meaning.op
    opconform.assert_conforms(entry.kernel, op, framework="torch", seed=seed, **entry.options)


def complaint(test, *arguments):
    """The message with which a test fails, or nothing if it passes."""
    try:
        test(*arguments)
    except AssertionError as error:
        return str(error)
    return ""


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pattern", nargs="?", default="*", help="of the kernels' names")
    parser.add_argument("--seed", type=int, default=0)
    given = parser.parse_args()
    warnings.simplefilter("ignore", opconform.KernelWarning)
    compiled.extension()  # or the first kernel in C++ would be timed with its compilation
    failed = {False: [], True: []}
    for name in fnmatch.filter(ENTRIES, given.pattern):
        entry, start = ENTRIES[name], time.perf_counter()
        ours, seconds = complaint(our_test, entry, given.seed), time.perf_counter() - start
        pair = bool(ours), bool(complaint(usual_test, entry))
        failed[entry.right].append(pair)
        words = ("right" if entry.right else "wrong", *("fails" if x else "passes" for x in pair))
        print(f"{name:45}", *(f"{word:6}" for word in words), f"{seconds:5.1f} s", flush=True)
        if entry.right and ours:
            print(ours)
    for is_right, pairs in failed.items():
        ours, theirs = (sum(pair[n] for pair in pairs) for n in (0, 1))
        what = "right kernels accused" if is_right else "wrong kernels caught"
        print(f"Of {len(pairs)} {what}: {ours} by opconform, {theirs} by torch.testing")
