"""The harness's end of a worker: sends it calls, and notices when it dies or hangs."""

import re
import select
import signal
import socket
import sys
import tempfile
from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property, lru_cache
from typing import Any

from opconform.backends.backend import Backend, Task
from opconform.backends.build import hash_of, packages_of
from opconform.backends.calls import from_wire
from opconform.backends.launching import launch
from opconform.backends.messages import meaning
from opconform.errors import BackendError
from opconform.model.observation import Deduced, Died, Hung, Misused, Observation, Refused, Returned
from opconform.scrubbing.credentials import without_credentials
from opconform.scrubbing.scrubber import Scrubber
from opconform.spec.code import digest
from opconform.worker.memory import LIMIT, MOST_MEMORY
from opconform.worker.protocol import Call
from opconform.worker.wire import Channel, shared_counter

_START_TIMEOUT = 300
_MAX_GROWTH = 500 * 2**20
_MAX_MESSAGE = 2000
_NO_ROOM = re.compile("No space left on device|Disk quota exceeded")

Settings = dict[str, Any]


class Worker:
    """The processes of one backend. They start importing at once, and `wait` returns when ready.

    ``tainted`` says that it has accepted an invalid call, and so may have written out of bounds.

    A loop that never ends is met many times over. So from the first time-out until `rest`, a small
    call may use only a tenth of the limit in CPU time, which a busy machine does not stretch.
    """

    def __init__(self, backend: Backend, python: str | None, timeout: float) -> None:
        self.backend, self.timeout = backend, timeout + backend.patience
        self.version = ""
        self.facts: dict[str, Any] = {}
        self.tainted = False
        self._short_limit = 0.0
        self._growth = 0
        self._complaint = lru_cache(256)(self._read_complaint)
        self.python = python or sys.executable
        self._scrub = Scrubber([self.python, backend.settings.get("address", "")])
        self._child: Channel | None = None
        self._companions: dict[str, Worker] = {}
        try:
            self._supervisor = launch(backend, python)
        except OSError as error:
            raise self._cannot_start(str(error.strerror)) from None
        self._control, self._log = Channel(self._supervisor.control), self._supervisor.log
        self._counter = tempfile.TemporaryFile(buffering=0)  # noqa: SIM115
        self._finished = shared_counter(self._counter.fileno())

    @property
    def has_hung(self) -> bool:
        """Whether a call has timed out since the last `rest`."""
        return bool(self._short_limit)

    def companion(self, backend: Backend) -> "Worker":
        """A worker of another driver in the same interpreter, which ends with this one."""
        if backend.driver not in self._companions:
            self._companions[backend.driver] = Worker(backend, self.python, self.timeout)
        return self._companions[backend.driver]

    def wait(self) -> Channel:
        if self._child is None:
            ours, theirs = socket.socketpair()
            self._child = Channel(ours)
            ours.settimeout(_START_TIMEOUT)
            try:
                with theirs:
                    socket.send_fds(
                        self._control.socket, [b"f"], [theirs.fileno(), self._counter.fileno()]
                    )
                self._child.send(dict(self.backend.settings))
                handshake = self._child.receive()
            except (EOFError, OSError):
                raise self._cannot_start(self._last_words()) from None
            if "failure" in handshake:
                raise self._cannot_start(handshake["failure"])
            self.facts = handshake["facts"]
            self.version = self.facts["version"] = self._scrub(self.facts["version"])
            ours.settimeout(self.timeout)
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
        child.socket.settimeout(self.timeout)
        return digest(self.version, hash_of(paths))

    def run(
        self, calls: Sequence[Call], task: Task | None = None, settings: Settings | None = None
    ) -> list[Observation]:
        """Observe the calls one by one. The list ends early after a crash or a hang.

        ``settings`` take the place of the backend's own, for these calls.
        """
        return [each for each, _ in self._request(calls, task, False, settings)]

    def run_together(
        self, calls: Sequence[Call], task: Task, settings: Settings
    ) -> tuple[list[Observation | None], Observation | None]:
        """Run the calls as one model. If it fails, each has None and its failure is second."""
        answers = self._request(calls, task, len(calls) > 1, settings)
        if len(calls) > 1 and isinstance(end := answers[-1][0], Died | Hung):
            return [None] * len(calls), end
        whole = next((each for each, shared in answers if shared), None)
        return [None if shared else each for each, shared in answers], whole

    def _request(
        self, calls: Sequence[Call], task: Task | None, together: bool, settings: Settings | None
    ) -> list[tuple[Observation, bool]]:
        """Each observation, and whether it is that of a model which several calls shared."""
        task, child, self._finished[0] = task or self.backend.run, self.wait(), 0
        observations: list[tuple[Observation, bool]] = []
        end: Observation
        try:
            child.send([task.function, together, list(calls), settings or {}, self._short_limit])
            while len(observations) < len(calls):
                answers, self._growth = child.receive()
                for answer in answers:
                    shared = answer.pop("shared", False)
                    observations.append((self._observation(answer, task), shared))
        except TimeoutError:
            self.restart()
            self._short_limit = max(self.timeout / 10, 1)
            end = Hung(f"no answer within {self.timeout:g} s")
        except (EOFError, ConnectionError):
            if (code := self.restart()) == -signal.SIGPROF:
                end = Hung(f"no answer within {self._short_limit:g} s of CPU time")
            elif code is None and LIMIT in self.backend.environment:
                end = Refused("it needs more memory than this machine has free")
            else:
                end = Died(cause_of_death(code))
        else:
            if self._growth > _MAX_GROWTH:
                self.restart()
            return observations
        # The answers that had not been sent yet went with the child.
        lost = calls[len(observations) : min(self._finished[0], len(calls) - 1)]
        again = self._request(lost, task, together, settings) if lost and not together else []
        ended = again and isinstance(again[-1][0], Died | Hung)
        return [*observations, *again] if ended else [*observations, *again, (end, False)]

    def rest(self) -> None:
        """End a unit, so that the next one does not depend on it.

        A compiler takes seconds to warm up, so it starts anew only to give back what it has leaked.
        """
        self._short_limit, task = 0.0, self.backend.run
        if task.budget.quick or (self._growth > _MAX_GROWTH / 2 and task.batching != "compiled"):
            self.restart()

    def restart(self) -> int | None:
        """End the child, so that the next call runs in a fresh one. Returns its exit code."""
        if self._child is None:
            return 0
        try:
            self._control.socket.sendall(b"k")
            code: int | None = self._control.receive()
        except (EOFError, OSError):
            raise BackendError(f"{self.backend.name}: the worker was killed from outside") from None
        self._child.close()
        self._child, self._growth, self.tainted = None, 0, False
        self._log.truncate(0)
        return code

    def kill(self) -> None:
        """End the worker's processes. Safe to call from another thread."""
        if self._child and not self._supervisor.killed:  # it is asked first, to collect the child
            with suppress(OSError):
                self._control.socket.sendall(b"k")
                select.select([self._control.socket], [], [], 1)
        self._supervisor.kill()
        for each in list(self._companions.values()):
            each.kill()

    def close(self) -> None:
        for each in self._companions.values():
            each.close()
        self.kill()
        for stream in (self._child, self._control, self._supervisor, self._counter):
            if stream:
                stream.close()

    def _observation(self, answer: dict[str, Any], task: Task) -> Observation:
        if "outputs" in answer:
            outputs, overwritten = answer["outputs"], tuple(answer.get("overwritten", ()))
            if task.inference:
                return Deduced(outputs)
            return Returned(list(map(from_wire, outputs)), overwritten)
        depth = answer.pop("depth", None)
        [(what, text)] = answer.items()
        return self._complaint(what, text, depth)

    def _read_complaint(self, what: str, text: str, depth: int | None) -> Observation:
        whole = text.encode(errors="replace").decode().strip()
        if _NO_ROOM.search(whole):
            self.restart()
            raise BackendError(f"{self.backend.name} ran out of disk space")
        message = whole
        for pattern in self.backend.boilerplate:
            message = re.sub(pattern, "", message)
        limit = what == "raised" and self.backend.says_unsupported(message)
        # Scrubbed before the last cut, which could leave half of a secret beyond recognition.
        message = self._scrub(message[: 4 * _MAX_MESSAGE])[:_MAX_MESSAGE]
        if limit or what == "unsupported":
            return Refused(message)
        return Misused(message) if what == "fault" else meaning(message, depth)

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


def cause_of_death(code: int | None) -> str:
    if code is None:
        return f"the process took more than {MOST_MEMORY // 2**30} GiB of memory, and was ended"
    if code >= 0:
        return f"the process exited with status {code}"
    names = {member.value: member.name for member in signal.Signals}
    return f"the process died of {names.get(-code, f'signal {-code}')}"
