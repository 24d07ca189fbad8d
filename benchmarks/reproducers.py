"""Runs every reproducer of a run where opconform cannot be imported, and counts their lines.

Each should exit 1, and those that do not are listed. A script runs in a fork of its backend's
process, which for the default backends has imported the framework already. Linux only.
"""

import argparse
import csv
import importlib
import multiprocessing
import os
import runpy
import statistics
import sys
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

OURS = ("opconform", "opconform_reference", "opconform_specs")
PRELOADED = {
    "tensorflow": ["tensorflow"],
    "torch": ["torch"],
    "onnxruntime": ["onnx", "onnxruntime"],
}


def run(script):
    for stream in (1, 2):
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream)
    runpy.run_path(str(script), run_name="__main__")


def exit_codes(backend, scripts):
    """By the id of its finding, the exit code of each script."""
    # Telemetry starts a thread at import, which a forked child would wait for.
    os.environ.update(TF_CPP_MIN_LOG_LEVEL="3", ORT_DISABLE_TELEMETRY="1")
    sys.modules.update(dict.fromkeys(OURS))  # to import a module that is None there raises
    for name in PRELOADED.get(backend, ()):
        importlib.import_module(name)
    codes = {}
    for script in scripts:
        child = multiprocessing.get_context("fork").Process(target=run, args=[script])
        child.start()
        child.join()
        codes[script.stem] = child.exitcode
    return codes


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("run", type=Path, help="a run folder")
    folder = parser.parse_args().run
    with (folder / "findings.csv").open(newline="", encoding="utf-8") as file:
        rows = {row["id"]: row for row in csv.DictReader(file)}
    scripts = sorted((folder / "findings").glob("*.py"))
    backends = sorted({row["backend"] for row in rows.values()})
    parts = [[each for each in scripts if rows[each.stem]["backend"] == b] for b in backends]
    with ProcessPoolExecutor(os.cpu_count(), max_tasks_per_child=1) as pool:
        codes = {k: v for each in pool.map(exit_codes, backends, parts) for k, v in each.items()}
    for backend, part in (*zip(backends, parts, strict=True), ("all", scripts)):
        lines = [len(each.read_text().splitlines()) for each in part] or [0]
        ends = dict(Counter(codes[each.stem] for each in part))
        print(
            f"{backend}: median {statistics.median(lines)} lines, most {max(lines)}; exits {ends}"
        )
    for name in (name for name, code in codes.items() if code != 1):
        facts = [rows[name][key] for key in ("backend", "op", "dtype", "kind", "trigger", "status")]
        if rows[name]["unstable"] == "true":
            facts.append("unstable")
        print(f"exit {codes[name]}:", name, *facts)
