"""The harness's end of a worker: sends it calls, and notices when it dies or hangs."""

import os
import re
import signal
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache
from typing import Any

from opconform_specs import limits

from opconform.backends.backend import Backend, Task
from opconform.backends.calls import from_wire
from opconform.backends.complaints import Complaints
from opconform.backends.lifecycle import Processes
from opconform.errors import BackendError
from opconform.model.observation import (
    Deduced,
    Died,
    Hung,
    Observation,
    Raised,
    Returned,
    Starved,
)
from opconform.worker.memory import MOST_MEMORY
from opconform.worker.protocol import Call

_NO_ROOM = re.compile("No space left on device|Disk quota exceeded")

Settings = dict[str, Any]
# An observation, and whether it is that of a model which several calls shared.
_Answer = tuple[Observation, bool]


class Worker(Processes):
    """The processes of one backend, and the calls that they run.

    A loop that never ends is met many times over. So from the first time-out until `rest`, a small
    call may use only a tenth of the limit in CPU time, which a busy machine does not stretch.
    """

    def __init__(self, backend: Backend, python: str | None, timeout: float) -> None:
        super().__init__(backend, python, timeout)
        self._short_limit, self._patient = 0.0, False
        self._complaints = Complaints(backend, self._scrub)
        self._complaint = lru_cache(256)(self._complaints.read)
        self._companions: dict[str, Worker] = {}

    @property
    def has_hung(self) -> bool:
        """Whether a call has timed out since the last `rest`."""
        return bool(self._short_limit)

    @property
    def _cpu_limit(self) -> float:
        if self._ration:
            return self._ration.cpu
        return 0.0 if self._patient else self._short_limit

    def companion(self, backend: Backend) -> "Worker":
        """A worker of another driver in the same interpreter, which ends with this one."""
        if backend.driver not in self._companions:
            self._companions[backend.driver] = Worker(backend, self.python, self.timeout)
        return self._companions[backend.driver]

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
    ) -> list[_Answer]:
        """Answer the calls, in as many children as it takes, up to a crash or a hang."""
        answers: list[_Answer] = []
        while rest := calls[len(answers) :]:
            answers += self._ask(
                rest, task or self.backend.run, together and len(rest) > 1, settings
            )
            if isinstance(answers[-1][0], Died | Hung):
                break
        return answers

    def _ask(
        self, calls: Sequence[Call], task: Task, together: bool, settings: Settings | None
    ) -> list[_Answer]:
        """Answer the calls up to the one that ends the child."""
        logged = os.fstat(self._log.fileno()).st_size
        try:
            child = self.wait()
        except BackendError as error:  # there may be no room for its threads, or on the GPU
            words = f"{self._log_since(logged)}\n{error}"
            if not (starved := self._complaints.starved(words, bool(self._ration))):
                raise
            self.restart()
            return [(starved, together)] * len(calls)
        self._finished[0], limit = 0, self._cpu_limit
        observations: list[_Answer] = []
        end: Observation
        try:
            child.send([task.function, together, list(calls), settings or {}, limit])
            while len(observations) < len(calls):
                answers, self._growth = child.receive()
                for answer in answers:
                    shared, spoilt = answer.pop("shared", False), answer.pop("spoilt", None)
                    observations.append((each := self._observation(answer, task), shared))
                    if isinstance(each, Died):
                        spoilt = each.message
                    if spoilt is not None:
                        return self._after_device_failure(observations, spoilt, len(calls))
                # What a framework keeps of earlier calls must not end a later one.
                if self._growth > self._most_growth and not (together or self._ration):
                    self._shed(self._most_growth)
                    if not self.is_running:
                        return observations
        except TimeoutError:
            self.restart()
            if not self._ration:
                self._short_limit = max(self.timeout / 10, 1)
            end = Hung(f"no answer within {self._seconds:g} s")
        except (EOFError, ConnectionError):
            end = self._death(logged)
        else:
            if any(isinstance(each, Starved) for each, _ in observations):
                self.restart()  # which gives back what the framework's allocator has kept
            elif not self._ration:
                self._shed(self._most_growth)
            return observations
        if together and not isinstance(end, Died | Hung):
            return [(end, True)] * len(calls)
        # The answers that had not been sent yet went with the child.
        lost = calls[len(observations) : min(self._finished[0], len(calls) - 1)]
        again = self._request(lost, task, together, settings) if lost and not together else []
        ended = again and isinstance(again[-1][0], Died | Hung)
        return [*observations, *again] if ended else [*observations, *again, (end, False)]

    def _after_device_failure(
        self, answers: list[_Answer], error: str, calls: int
    ) -> list[_Answer]:
        """Replace a child whose device has failed in the last of its ``answers``."""
        self.restart()
        own, shared = answers[-1]
        late = self._complaint("raised", error, None, bool(self._ration))
        # On a failed device, a library may say that it lacks memory or a kernel.
        end = own if type(own) is Raised and not isinstance(late, Died) else late
        return [(end, True)] * calls if shared else [*answers[:-1], (end, False)]

    def _death(self, logged: int) -> Observation:
        """Collect a child that has gone. Its call began when the log had ``logged`` bytes."""
        log = self._log_since(logged)
        excuse, code = self._complaints.excuse(log, bool(self._ration)), self.restart()
        if code == -signal.SIGPROF and re.search(limits.FATAL_LINE, log):
            code = -signal.SIGABRT  # it was cut off while it looked up its stack, about to abort
        if code == -signal.SIGPROF:
            return Hung(f"no answer within {self._cpu_limit:g} s of CPU time")
        if self._ration and code is None:
            return Starved(f"out of memory: it took more than {self._ration.memory // 2**20} MiB")
        if self._ration and code == -signal.SIGKILL:
            return Starved("out of memory: the system ended the process")
        return excuse or Died(cause_of_death(code, self._supervisor.most_memory))

    @contextmanager
    def patient(self) -> Iterator[None]:
        """Give each call the whole time limit, even after others have run past it."""
        self._patient = True
        try:
            yield
        finally:
            self._patient = False

    def rest(self) -> None:
        """End a unit, so that the next one does not depend on it.

        A compiler takes seconds to warm up, so it starts anew only to give back what it has leaked.
        """
        self._short_limit, task = 0.0, self.backend.run
        self.use_threads(None)
        if task.budget.quick or self.backend.corrupts_memory:
            self.restart()
        elif task.batching != "compiled":
            self._shed(self._most_growth / 2)

    def kill(self) -> None:
        super().kill()
        for each in list(self._companions.values()):
            each.kill()

    def close(self) -> None:
        for each in self._companions.values():
            each.close()
        super().close()

    def _observation(self, answer: dict[str, Any], task: Task) -> Observation:
        if "outputs" in answer:
            outputs, overwritten = answer["outputs"], tuple(answer.get("overwritten", ()))
            if task.inference:
                return Deduced(outputs)
            return Returned(list(map(from_wire, outputs)), overwritten)
        depth = answer.pop("depth", None)
        [(what, text)] = answer.items()
        if _NO_ROOM.search(text):
            self.restart()
            raise BackendError(f"{self.backend.name} ran out of disk space")
        return self._complaint(what, text, depth, bool(self._ration))


def cause_of_death(code: int | None, most_memory: int = MOST_MEMORY) -> str:
    if code is None:
        return f"the process took more than {most_memory / 2**30:.3g} GiB of memory, and was ended"
    if code >= 0:
        return f"the process exited with status {code}"
    names = {member.value: member.name for member in signal.Signals}
    return f"the process died of {names.get(-code, f'signal {-code}')}"
