"""Times `opconform case` on tensors of real size, and prints the first line of its verdict.

The memory is the peak of the resident memory of its processes, added up.
"""

import argparse
import fnmatch
import subprocess
import tempfile
from pathlib import Path

import numpy as np
from measuring import OPCONFORM, measured, total_resident

SQUARE, HEADS = (4096, 4096), (4, 16, 2048, 64)
PADDED = ["padding=explicit", "pads=1,1,1,1"]
# The op, the dtype, the shape of each tensor, and the other arguments.
CALLS = {
    "matmul": ("matmul", "f4", {"x": SQUARE, "y": SQUARE}, []),
    "matmul-float64": ("matmul", "f8", {"x": SQUARE, "y": SQUARE}, []),
    "matmul-8192": ("matmul", "f4", {"x": (8192, 8192), "y": (8192, 8192)}, []),
    "conv-3x3": ("conv2d", "f4", {"x": (32, 64, 56, 56), "weight": (64, 64, 3, 3)}, PADDED),
    "conv-7x7": (
        "conv2d",
        "f4",
        {"x": (32, 3, 224, 224), "weight": (64, 3, 7, 7)},
        ["strides=2,2", "padding=explicit", "pads=3,3,3,3"],
    ),
    "softmax": ("softmax", "f4", {"x": (2048, 50257)}, ["axis=-1"]),
    "layer_norm": ("layer_norm", "f4", {"x": (8, 2048, 4096), "scale": (4096,)}, []),
    "attention": (
        "scaled_dot_product_attention",
        "f4",
        {"query": HEADS, "key": HEADS, "value": HEADS},
        ["is_causal=true"],
    ),
    "sum-1GiB": ("sum", "f4", {"x": (16384, 16384)}, []),
    "add-2GiB": ("add", "f4", {"x": (16384, 16384), "y": (16384, 16384)}, []),
}


def cost_and_verdict(arguments):
    merged = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    with measured(total_resident, interval=0.05) as cost:
        done = subprocess.run([*OPCONFORM, *arguments], text=True, **merged)
    return cost, done.stdout.partition("\n")[0]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--backend", default="torch")
    parser.add_argument("calls", nargs="*", default=["*"], help=f"patterns of: {', '.join(CALLS)}")
    options, rng = parser.parse_args(), np.random.default_rng(0)
    for name, (op, dtype, shapes, others) in CALLS.items():
        if not any(fnmatch.fnmatch(name, pattern) for pattern in options.calls):
            continue
        with tempfile.TemporaryDirectory() as folder:
            command = ["case", op, "--backend", options.backend, "--out", f"{folder}/case.json"]
            for tensor, shape in shapes.items():
                file = Path(folder, f"{tensor}.npy")
                np.save(file, rng.standard_normal(shape, np.float32).astype(dtype, copy=False))
                command += ["--arg", f"{tensor}={file}"]
            cost, line = cost_and_verdict([*command, *(f"--arg={each}" for each in others)])
        print(f"{name:15} {cost.seconds:5.1f} s {cost.memory / 2**30:5.1f} GiB  {line}", flush=True)


if __name__ == "__main__":
    main()
