"""Times a bisect over ten releases of ONNX Runtime: with empty caches, and then again."""

import argparse
import json
import tempfile
from pathlib import Path

from measuring import OPCONFORM, execute, measured

import opconform

RELEASES = ("--from=1.25.0", "--to=1.32.0")

if __name__ == "__main__":
    argparse.ArgumentParser(description=__doc__).parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        case = Path(scratch, "case.json")
        opconform.check_op("sum", {"x": [2**53, 1]}, dtype="int64", backend="onnxruntime", out=case)
        caches = {"XDG_CACHE_HOME": scratch, "UV_CACHE_DIR": f"{scratch}/uv"}
        for label in ("cold", "cached"):
            with measured() as cost:
                done = execute(*OPCONFORM, "bisect", case, *RELEASES, "--json", **caches)
            result, releases = json.loads(done.stdout), done.stderr.partition(";")[0]
            found = f"{result['change']} in {result['after']}, {result['installed']} installed"
            print(f"{label}: {cost.seconds:.1f} s; {releases}; {found}")
