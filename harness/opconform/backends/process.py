"""The harness's end of a worker: starts it, sends it calls, and notices when it dies or hangs."""

import os
import select
import signal
import socket
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from opconform.backends.calls import Call, from_wire
from opconform.backends.registry import MISUSE, Backend
from opconform.backends.worker.wire import Channel, pack
from opconform.errors import BackendError
from opconform_reference.answer import Array

_LAUNCH = Path(__file__).with_name("worker") / "launch.py"
_START_TIMEOUT = 300
_MAX_GROWTH = 500 * 2**20
_MAX_MESSAGE = 2000


@dataclass(frozen=True)
class Returned:
    outputs: list[Array]


@dataclass(frozen=True)
class Raised:
    message: str


@dataclass(frozen=True)
class Refused:
    """The framework does not support the case."""

    message: str


@dataclass(frozen=True)
class Misused:
    """The call was wrong, which is our own fault."""

    message: str


@dataclass(frozen=True)
class Died:
    message: str


@dataclass(frozen=True)
class Hung:
    message: str


Observation = Returned | Raised | Refused | Misused | Died | Hung


class Worker:
    """Starts importing at once; `wait` returns when it can take calls."""

    def __init__(self, backend: Backend, python: str | None, timeout: float) -> None:
        self.backend, self.timeout = backend, timeout
        self.version = ""
        self.facts: dict[str, Any] = {}
        self._python = python or sys.executable
        self._child: Channel | None = None
        self._log = tempfile.TemporaryFile("a+b")  # noqa: SIM115
        ours, theirs = socket.socketpair()
        self._control = Channel(ours)
        try:
            self._process = subprocess.Popen(
                [os.path.expanduser(self._python), _LAUNCH, backend.adapter, str(theirs.fileno())],
                stdin=subprocess.DEVNULL,
                stdout=self._log,
                stderr=self._log,
                pass_fds=[theirs.fileno()],
                env=backend.environment_defaults | dict(os.environ),
                start_new_session=True,  # a group of its own, which `kill` ends as a whole
            )
        except OSError as error:
            self._control.close()
            self._log.close()
            raise self._cannot_start(str(error.strerror)) from None
        finally:
            theirs.close()

    def wait(self) -> Channel:
        if self._child is None:
            ours, theirs = socket.socketpair()
            self._child = Channel(ours)
            ours.settimeout(_START_TIMEOUT)
            try:
                with theirs:
                    socket.send_fds(self._control.socket, [b"f"], [theirs.fileno()])
                greeting = self._child.receive()
            except (EOFError, OSError):
                raise self._cannot_start(self._last_words()) from None
            if "failure" in greeting:
                raise self._cannot_start(greeting["failure"])
            self.version, self.facts = greeting["version"], greeting["facts"]
            ours.settimeout(self.timeout)
        return self._child

    def run(self, calls: Sequence[Call]) -> list[Observation]:
        """Observe the calls in order. The list ends early after a crash or a hang."""
        request, child = pack(list(calls)), self.wait()
        observations: list[Observation] = []
        try:
            child.socket.sendall(request)
            while len(observations) < len(calls):
                observations.append(self._observation(child.receive()))
            if child.receive()["growth"] > _MAX_GROWTH:
                self.restart()
        except TimeoutError:
            self.restart()
            observations.append(Hung(f"no answer within {self.timeout:g} s"))
        except (EOFError, ConnectionError):
            observations.append(Died(_cause_of_death(self.restart())))
        return observations[: len(calls)]

    def restart(self) -> int:
        """End the child, so that the next call runs in a fresh one. Returns its exit code."""
        if self._child is None:
            return 0
        try:
            self._control.socket.sendall(b"k")
            code: int = self._control.receive()
        except (EOFError, OSError):
            raise BackendError(f"{self.backend.name}: the worker was killed from outside") from None
        self._child.close()
        self._child = None
        self._log.truncate(0)
        return code

    def kill(self) -> None:
        """End the worker's processes. Safe to call from another thread."""
        if self._process.returncode is None:
            if self._child:  # the supervisor is asked first, so that it collects the child
                with suppress(OSError):
                    self._control.socket.sendall(b"k")
                    select.select([self._control.socket], [], [], 1)
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(self._process.pid, signal.SIGKILL)
            with suppress(ChildProcessError):
                os.waitpid(self._process.pid, 0)
            self._process.returncode = -signal.SIGKILL

    def close(self) -> None:
        self.kill()
        for stream in (self._child, self._control, self._log):
            if stream:
                stream.close()

    def _observation(self, answer: dict[str, Any]) -> Observation:
        if "outputs" in answer:
            return Returned([from_wire(tensor) for tensor in answer["outputs"]])
        [(what, text)] = answer.items()
        message = text[:_MAX_MESSAGE].encode(errors="replace").decode().strip()
        if self.backend.boilerplate:
            message = self.backend.boilerplate.sub("", message)
        if what == "unsupported" or (what == "raised" and self.backend.unsupported.search(message)):
            return Refused(message)
        return Misused(message) if what == "fault" or MISUSE.search(message) else Raised(message)

    def _last_words(self) -> str:
        self._log.seek(0)
        lines = self._log.read().decode(errors="replace").strip().splitlines()
        return "it ended or hung while loading" + (f": {lines[-1]}" if lines else "")

    def _cannot_start(self, reason: str) -> BackendError:
        extra = f"The extra opconform[{self.backend.framework}] installs it."
        return BackendError(
            f"{self.backend.name} cannot start in {self._python}: {reason}. {extra}"
        )


def _cause_of_death(code: int) -> str:
    if code >= 0:
        return f"the process exited with status {code}"
    names = {member.value: member.name for member in signal.Signals}
    return f"the process died of {names.get(-code, f'signal {-code}')}"
