"""On a worker's PYTHONPATH, gives each child the fault that the file $PLANTED names."""

import os
from pathlib import Path

from planted import DERIVATIVES, FAULTS


def plant_the_named():
    if name := Path(os.environ["PLANTED"]).read_text():
        (FAULTS | DERIVATIVES)[name].plant()


os.register_at_fork(after_in_child=plant_the_named)
