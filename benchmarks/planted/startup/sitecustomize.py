"""On a worker's PYTHONPATH, gives each child the fault that the file $PLANTED names."""

import os
from pathlib import Path

from planted import DERIVATIVES, FAULTS
from planted.fault import plant


def plant_the_named():
    if (name := Path(os.environ["PLANTED"]).read_text()) in DERIVATIVES:
        DERIVATIVES[name].plant()
    elif name:
        plant(FAULTS[name])


os.register_at_fork(after_in_child=plant_the_named)
