import os
import subprocess
import sys

import numpy as np
import pytest

from driving import NEGATIVE, long
from opconform.backends.table import BACKENDS
from opconform.generate import strata
from opconform.runner.digest import digest_on
from opconform.subjects.catalogue import Catalogue

REFERENCE = """
SIGN = -1

def negative(x):
    return flipped(x)

def flipped(x):
    return SIGN * x

def unrelated(x):
    return x + 1
"""


@pytest.fixture
def digest(write):
    def of(folder, old="", new=""):
        write(f"{folder}/negative.py", REFERENCE.replace(old, new))
        specs = write(f"{folder}/negative.yaml", NEGATIVE.replace(old, new)).parent
        return digest_on(Catalogue([specs])["negative"], BACKENDS["torch"])

    return of


@pytest.mark.parametrize(
    ("old", "new", "changes"),
    [
        ("Minus x.", "The opposite.  # reworded", False),
        ("Neg(x)", "Identity(Neg(x))", False),
        ("x + 1", "x + 2", False),
        ("    return SIGN * x", '    """Why."""\n    return (SIGN*x)  # and how', False),
        ("torch.neg(x)", "torch.negative(x)", True),
        ("SIGN * x", "x * SIGN", True),
        ("SIGN = -1", "SIGN = -2", True),
        ("accuracy: exact", "accuracy: {ulp: 1}", True),
        ("float32", "float64", True),
    ],
)
def test_a_digest_follows_what_decides_the_outcomes(digest, old, new, changes):
    assert (digest("before") != digest("after", old, new)) is changes


def test_a_digest_follows_the_generator(digest, monkeypatch):
    before = digest("before")
    monkeypatch.setattr(strata.ShapeClass.LONG, "lengths", (130, 260))
    assert digest("after") != before


def test_the_reason_why_a_call_is_absent_may_be_reworded(write):
    def digest(folder, when, reason):
        binding = f"[{{when: {when}, absent: {reason}}}, torch.neg(x)]"
        write(f"{folder}/negative.py", REFERENCE)
        specs = write(f"{folder}/negative.yaml", NEGATIVE.replace("torch.neg(x)", binding)).parent
        return digest_on(Catalogue([specs])["negative"], BACKENDS["torch"])

    before = digest("before", "x.ndim == 0", "No scalars.")
    assert digest("reworded", "x.ndim == 0", "It needs an axis.") == before
    assert digest("narrowed", "x.ndim <= 1", "No scalars.") != before


_PRINT_DIGESTS = """
import sys
from opconform.backends.table import BACKENDS
from opconform.runner.digest import digest_on
from opconform.subjects.catalogue import Catalogue
catalogue = Catalogue()
for op in catalogue.select(sys.argv[1:]):
    print(op, digest_on(catalogue[op], BACKENDS["torch"]))
"""


@pytest.mark.parametrize("ops", ["betainc", *long("*")])
def test_the_cases_are_the_same_with_avx2_and_with_avx512(ops):
    def digests(disabled):
        environment = os.environ | {"NPY_DISABLE_CPU_FEATURES": " ".join(disabled)}
        command = [sys.executable, "-c", _PRINT_DIGESTS, ops]
        return subprocess.check_output(command, env=environment, text=True).splitlines()

    found = np.show_config(mode="dicts")["SIMD Extensions"]["found"]
    if not (wide := [each for each in found if each.startswith(("X86_V4", "AVX512"))]):
        pytest.skip("this processor has no AVX-512")
    assert digests(wide) == digests([]) != []
