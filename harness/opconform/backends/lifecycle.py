"""The life of a worker's processes: starting, limiting, replacing and ending them."""

import os
import select
import socket
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cached_property, partial
from typing import Any, NamedTuple

from opconform.backends.backend import Backend
from opconform.backends.build import hash_of, packages_of
from opconform.backends.launching import launch
from opconform.backends.time_limit import LimitedSocket, work_of
from opconform.errors import BackendError
from opconform.scrubbing.credentials import without_credentials
from opconform.scrubbing.scrubber import Scrubber
from opconform.spec.code import digest
from opconform.worker.devices import uses_a_gpu
from opconform.worker.memory import ALLOW, AMOUNT, USUAL
from opconform.worker.wire import Channel, shared_counter

_START_TIMEOUT = 300
_MAX_GROWTH = 500 * 2**20
_MAX_GROWTH_WITH_A_GPU = 4 * 2**30  # the first calls load CUDA's libraries
_LAST_WORDS = 2**14  # bytes of the log
# A socket hands poll(2) its time limit as an int of milliseconds, in which a longer one wraps.
_LONGEST_WAIT = 2**31 // 1000  # seconds


class _Ration(NamedTuple):
    """The limits that `Processes.allowing` has set."""

    memory: int
    seconds: float
    cpu: float


class Processes:
    """A backend's supervisor and its child. They start at once, and `wait` returns when ready.

    ``tainted`` says that the child has accepted an invalid call, and so may have written out of
    bounds.
    """

    def __init__(self, backend: Backend, python: str | None, timeout: float) -> None:
        self.backend, self.timeout = backend, timeout + backend.patience
        self.version = ""
        self.facts: dict[str, Any] = {}
        self.tainted = False
        self._growth = 0
        self._threads = self._own_threads = int(backend.settings.get("threads", 1))
        self._ration: _Ration | None = None
        self._held_at_start, self._was_rationed = 0, False
        self.python = python or sys.executable
        self._scrub = Scrubber([self.python, backend.settings.get("address", "")])
        self._child: Channel | None = None
        try:
            self._supervisor = launch(backend, python)
        except OSError as error:
            raise self._cannot_start(str(error.strerror)) from None
        self._control, self._log = Channel(self._supervisor.control), self._supervisor.log
        self._counter = tempfile.TemporaryFile(buffering=0)  # noqa: SIM115
        self._finished = shared_counter(self._counter.fileno())

    @property
    def threads(self) -> int:
        """The setting ``threads`` of the next calls."""
        return self._threads

    def use_threads(self, threads: int | None) -> None:
        """Have the next calls run with so many threads, or with None as the backend's name says.

        Most frameworks fix the size of their pools for good, so a change takes a fresh child.
        """
        wanted = threads or self._own_threads
        if wanted != self._threads:
            if "threads" not in self.backend.options:
                raise ValueError(f"{self.backend.name} has no option 'threads'")
            self.restart()
            self._threads = wanted

    @contextmanager
    def allowing(self, *, memory: int, seconds: float, cpu: float = 0.0) -> Iterator[None]:
        """Give each call in the block ``seconds``, and ``memory`` bytes more than the child holds.

        A call that runs out of memory there is `Starved`. With ``cpu``, a small one has hung once
        it has used that many seconds of CPU time.
        """
        outer, self._ration = self._ration, _Ration(max(memory, 0), seconds, cpu)
        try:
            self._apply_limits()
            yield
        except BaseException:
            with suppress(BackendError):
                self.restart()  # it may be in the middle of a call
            raise
        finally:
            self._ration = outer
        self._shed(self._most_growth)

    @property
    def is_running(self) -> bool:
        """Whether there is a child. Otherwise the next call is the first of a fresh one."""
        return self._child is not None

    def wait(self) -> Channel:
        if self._child is None:
            plain, theirs = socket.socketpair()
            ours = LimitedSocket(plain, partial(work_of, self._supervisor.pid, itself=False))
            self._child = Channel(ours)
            ours.settimeout(_START_TIMEOUT)
            try:
                with theirs:
                    socket.send_fds(
                        self._control.socket, [b"f"], [theirs.fileno(), self._counter.fileno()]
                    )
                self._child.send({**self.backend.settings, "threads": self._threads})
                handshake = self._child.receive()
            except (EOFError, OSError):
                raise self._cannot_start(self._last_words()) from None
            if "failure" in handshake:
                raise self._cannot_start(handshake["failure"])
            self.facts = handshake["facts"]
            self.version = self.facts["version"] = self._scrub(self.facts["version"])
            self._held_at_start = self._apply_limits() or 0
        return self._child

    @cached_property
    def build(self) -> str:
        """A hash of the version, and of the files of the framework and of a plugin.

        Ask before any call, since an op may load further modules.
        """
        child = self.wait()
        child.socket.settimeout(_START_TIMEOUT)
        child.send({"packages": packages_of(self.backend)})
        paths = child.receive()
        child.socket.settimeout(self._seconds)
        return digest(self.version, hash_of(paths))

    def restart(self) -> int | None:
        """End the child, so that the next call runs in a fresh one. Returns its exit code."""
        if self._child is None:
            return 0
        code: int | None = self._order(b"k")
        self._child.close()
        self._child, self._growth, self.tainted = None, 0, False
        self._was_rationed = False
        self._log.truncate(0)
        return code

    def kill(self) -> None:
        """End the worker's processes. Safe to call from another thread."""
        if self._child and not self._supervisor.killed:  # it is asked first, to collect the child
            with suppress(OSError):
                self._control.socket.sendall(b"k")
                select.select([self._control.socket], [], [], 1)
        self._supervisor.kill()

    def close(self) -> None:
        self.kill()
        for stream in (self._child, self._control, self._supervisor, self._counter):
            if stream:
                stream.close()

    def _log_since(self, logged: int) -> str:
        start = max(logged, os.fstat(self._log.fileno()).st_size - _LAST_WORDS)
        return os.pread(self._log.fileno(), _LAST_WORDS, start).decode(errors="replace")

    @property
    def _seconds(self) -> float:
        return min(self._ration.seconds if self._ration else self.timeout, _LONGEST_WAIT)

    @property
    def _most_growth(self) -> int:
        return _MAX_GROWTH_WITH_A_GPU if uses_a_gpu(self.backend.settings) else _MAX_GROWTH

    def _apply_limits(self) -> int | None:
        """Put the child, if there is one, under the present limits.

        Returns the bytes that it holds, 0 if that is not known, or None if it took too many.
        """
        if self._child is None:
            return 0
        self._child.socket.settimeout(self._seconds)
        self._was_rationed |= self._ration is not None
        more = self._ration.memory if self._ration else USUAL
        held: int | None = self._order(ALLOW + AMOUNT.pack(more))
        return held

    def _shed(self, most: float) -> None:
        """Replace a child that has grown by more than ``most`` bytes.

        Its peak tells that, but not after a ration. Then what it holds does, where that is known.
        """
        held = self._apply_limits() if self._was_rationed else 0
        # It may have been ended just after its last answer, which the next call must not pay for.
        if held is None or (held - self._held_at_start if held else self._growth) > most:
            self.restart()

    def _order(self, message: bytes) -> Any:
        """The supervisor's answer to a message."""
        try:
            self._control.socket.sendall(message)
            return self._control.receive()
        except (EOFError, OSError):
            raise BackendError(f"{self.backend.name}: the worker was killed from outside") from None

    def _last_words(self) -> str:
        self._log.seek(0)
        lines = self._log.read().decode(errors="replace").strip().splitlines()
        return "it ended or hung while loading" + (f": {lines[-1]}" if lines else "")

    def _cannot_start(self, reason: str) -> BackendError:
        framework, advice, reason = self.backend.framework, "", without_credentials(reason)
        if framework == "caffe2":
            advice = " Name an interpreter that has torch 1.10 with --python caffe2=PATH."
        elif self.backend.driver != "plugin" and not reason.startswith("RuntimeError"):
            advice = f" The extra opconform[{self.backend.extra}] installs it."
        return BackendError(f"{self.backend.name} cannot start in {self.python}: {reason}.{advice}")
