"""Starts and ends a worker's supervisor. It imports little, so that it can be used early."""

import os
import re
import signal
import socket
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path

from opconform.backends.backend import ONE_THREAD, Backend
from opconform.errors import UsageError
from opconform.worker.devices import uses_a_gpu
from opconform.worker.memory import LIMIT, MOST_MEMORY, MOST_WITH_A_GPU

_LAUNCH = Path(__file__).parents[1] / "worker" / "launch.py"
# Without these, glibc gives the memory of each large tensor back to the system, and the next one
# pays for its pages again. See mallopt(3).
TRIM_THRESHOLD, MMAP_THRESHOLD = 64 * 2**20, 32 * 2**20
_KEEP_FREED_MEMORY = {
    "MALLOC_TRIM_THRESHOLD_": str(TRIM_THRESHOLD),
    "MALLOC_MMAP_THRESHOLD_": str(MMAP_THRESHOLD),
    # Huge pages, where the system gives them on request, spare a large call most of its faults.
    "GLIBC_TUNABLES": "glibc.malloc.hugetlb=1",
}
# A thread that spins while it waits takes the core from the one that it waits for.
_SLEEPING_THREADS = {"OMP_WAIT_POLICY": "PASSIVE"}
# Under a smaller limit, such as one that is meant in GiB, ordinary calls would count as crashes.
_LEAST_MEMORY = 64 * 2**20


def stated_memory() -> int | None:
    """The bytes that the user allows a worker, if stated. Raises `UsageError` for a wrong value."""
    if not (text := os.environ.get(LIMIT, "").strip()):
        return None
    if not (re.fullmatch(r"[0-9]{1,18}", text) and int(text) >= _LEAST_MEMORY):
        rule = f"a number of bytes from {_LEAST_MEMORY} up, such as {4 * 2**30} for 4 GiB"
        raise UsageError(f"{LIMIT} takes {rule}, not {text!r}")
    return int(text)


class Supervisor:
    """The process that has imported a framework, and forks the children that run its calls.

    What it prints goes to ``log``, and ``most_memory`` is a child's usual limit. Raises `OSError`
    if the interpreter cannot be run.
    """

    def __init__(self, backend: Backend, python: str | None) -> None:
        usual = MOST_WITH_A_GPU if uses_a_gpu(backend.settings) else MOST_MEMORY
        self.most_memory = stated_memory() or usual
        defaults = {**ONE_THREAD, **_KEEP_FREED_MEMORY, **_SLEEPING_THREADS}
        environment = {**defaults, **os.environ, **_fork_safe(backend), **backend.environment}
        environment[LIMIT] = str(self.most_memory)
        self.control, theirs = socket.socketpair()
        with theirs, ExitStack() as opened:
            opened.enter_context(self.control)
            self.log = opened.enter_context(tempfile.TemporaryFile("a+b"))
            interpreter = os.path.expanduser(python or sys.executable)
            self._process = subprocess.Popen(
                [interpreter, _LAUNCH, backend.driver, str(theirs.fileno()), *backend.unneeded],
                stdin=subprocess.DEVNULL,
                stdout=self.log,
                stderr=self.log,
                pass_fds=[theirs.fileno()],
                env=environment,
                start_new_session=True,  # a group of its own, which `kill` ends as a whole
            )
            self._opened = opened.pop_all()

    @property
    def pid(self) -> int:
        return self._process.pid

    @property
    def killed(self) -> bool:
        return self._process.returncode is not None

    def kill(self) -> None:
        if not self.killed:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(self._process.pid, signal.SIGKILL)
            with suppress(ChildProcessError):
                os.waitpid(self._process.pid, 0)
            self._process.returncode = -signal.SIGKILL

    def close(self) -> None:
        self.kill()
        self._opened.close()


def _fork_safe(backend: Backend) -> dict[str, str]:
    """What keeps an import from starting CUDA, which no forked child could then use.

    `torch.cuda.is_available` does, as its docstring says, and Keras calls it to choose a device.
    """
    device = backend.settings.get("device", "cpu")
    return {"PYTORCH_NVML_BASED_CUDA_CHECK": "1", "KERAS_TORCH_DEVICE": device}


# Each with a pipe of one byte. Forked jobs all see it, and the one that reads the byte may use it.
_early: dict[tuple[str, str | None], tuple[Supervisor, int]] = {}


@contextmanager
def head_start(backend: Backend, python: str | None) -> Iterator[None]:
    """Have a framework imported while the harness imports itself, for the first `launch` of it."""
    with ExitStack() as stack:
        with suppress(OSError):  # `launch` meets it again
            supervisor = stack.enter_context(closing(Supervisor(backend, python)))
            ticket, issuing = os.pipe()
            os.write(issuing, b"1")
            os.close(issuing)
            stack.callback(os.close, ticket)
            stack.callback(_early.clear)
            _early[backend.name, python] = supervisor, ticket
        yield


def launch(backend: Backend, python: str | None) -> Supervisor:
    early = _early.get((backend.name, python))
    return early[0] if early and os.read(early[1], 1) else Supervisor(backend, python)
