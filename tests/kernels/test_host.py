"""A kernel's crash or hang names its case, and each framework's kernels run where they can."""

import ctypes
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from textwrap import dedent

import numpy as np
import pytest

import opconform

conforms = partial(opconform.assert_conforms, framework="numpy", dtypes=["float32"])


def script(source):
    command = [sys.executable, "-c", "import opconform\n" + dedent(source)]
    return subprocess.run(command, capture_output=True, text=True, timeout=300)


def test_a_crash_is_shrunk_like_any_finding():
    def kernel(x):
        return ctypes.string_at(0) if x.size > 100 else np.abs(x)

    with pytest.raises(AssertionError, match=r"(?s)kernel crashes.*SIGSEGV") as caught:
        conforms(kernel, "abs")
    assert 100 < caught.value.arguments()["x"].size < 130


def test_a_hang_names_its_case():
    def kernel(x):
        while np.isnan(x).any():
            pass
        return np.abs(x)

    with pytest.raises(AssertionError, match=r"(?s)kernel hangs.*x = float32.*nan.*only="):
        conforms(kernel, "abs", timeout=3)


def test_a_kernel_whose_threads_are_lost_in_a_fork_is_not_accused():
    with ThreadPoolExecutor(1) as pool:
        pool.submit(int).result()
        assert conforms(lambda x: pool.submit(np.abs, x).result(), "abs", cases=20).passed


@pytest.mark.parametrize(
    ("framework", "imports", "softmax", "exp"),
    [
        ("jax", "import jax, jax.numpy as jnp", "jax.jit(lambda x: jax.nn.softmax(x))", "jnp.exp"),
        ("tensorflow", "import tensorflow as tf", "lambda x: tf.nn.softmax(x)", "tf.exp"),
    ],
)
@pytest.mark.long
def test_a_script_checks_kernels_in_its_own_process(framework, imports, softmax, exp):
    done = script(f"""
        {imports}
        import ctypes, functools
        check = functools.partial(opconform.assert_conforms, framework="{framework}", cases=12)
        print(*check({softmax}, "softmax", dtypes="float64", checks=["gradients"]).passed)
        try:
            check(lambda x: {exp}(x) - 1, "expm1", cases=80, dtypes="float32")
        except AssertionError as error:
            print(error, flush=True)
        check(lambda x: ctypes.string_at(0), "exp")
    """)
    assert "('values', 'float64') ('gradients', 'float64')" in done.stdout, done.stderr
    assert "as expm1 in float32" in done.stdout
    assert "opconform's case values-float32-0: x=float32[" in done.stderr
