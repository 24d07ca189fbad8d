"""The limit on a worker's memory. A limit on its address space would not do: JAX and CUDA reserve
far more than they use."""

import os
import sys

LIMIT = "OPCONFORM_WORKER_MEMORY"  # the variable by which the harness gives a worker another
MOST_MEMORY = 2 * 2**30


def own_memory(process: int) -> int:
    """The resident bytes that no file backs. Only Linux tells; elsewhere there is no limit."""
    if sys.platform != "linux":
        return 0
    with open(f"/proc/{process}/statm") as file:
        _, resident, shared, *_ = map(int, file.read().split())
    return (resident - shared) * os.sysconf("SC_PAGE_SIZE")
