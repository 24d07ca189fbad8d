import subprocess
import sys

import pytest

from driving import ROOT


@pytest.mark.long
def test_every_argument_of_a_framework_is_varied_or_has_a_reason():
    done = subprocess.run(
        [sys.executable, ROOT / "benchmarks" / "signatures"], capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout + done.stderr
    assert done.stdout.endswith("have a reason and 0 have none.\n")
