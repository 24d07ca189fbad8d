"""Reads what a worker says of a call that gave no result, and makes an observation of it."""

import re

from opconform_specs import limits

from opconform.backends.backend import Backend
from opconform.backends.messages import NO_GRAPH, meaning
from opconform.backends.starvation import starvation
from opconform.model.observation import Died, Misused, Observation, Raised, Refused, Starved
from opconform.scrubbing.scrubber import Scrubber
from opconform.worker.devices import uses_a_gpu

_MAX_MESSAGE = 2000


class Complaints:
    """The reader of one backend's exceptions and logs."""

    def __init__(self, backend: Backend, scrub: Scrubber) -> None:
        self._backend, self._scrub = backend, scrub
        self._on_a_gpu = uses_a_gpu(backend.settings)

    def read(self, what: str, text: str, depth: int | None, rationed: bool) -> Observation:
        """The observation of an answer: ``what`` is "raised", "unsupported" or "fault".

        If memory is ``rationed``, the call may well need more than there is.
        """
        message = text.encode(errors="replace").decode().strip()
        if starved := self.starved(message, rationed):
            return starved
        if "CppCompileError" in message and (crash := re.search(limits.BROKEN_COMPILER, message)):
            return Starved(self._shown(f"the C++ compiler crashed: {crash[0]}"))
        for pattern in self._backend.boilerplate:
            message = re.sub(pattern, "", message)
        limit = what == "raised" and self._backend.says_unsupported(message)
        message = self._shown(message)
        if message.startswith(NO_GRAPH):  # which our own binding may be the cause of
            cause = meaning(message.removeprefix(NO_GRAPH), depth)
            return Refused(message) if type(cause) is Raised else cause
        if limit or what == "unsupported":
            return Refused(message)
        if self._on_a_gpu and any(re.search(each, message) for each in limits.DEVICE_FAULTS):
            return Died(message)
        return Misused(message) if what == "fault" else meaning(message, depth)

    def starved(self, text: str, rationed: bool) -> Starved | None:
        """What a message or a log says of a lack of memory. A GPU's is shared with other jobs."""
        if not (rationed or self._on_a_gpu):
            return None
        line = starvation(text, limits.NO_MEMORY if rationed else limits.NO_MEMORY_ON_A_DEVICE)
        return Starved(self._shown(f"out of memory: {line}")) if line else None

    def excuse(self, log: str, rationed: bool) -> Starved | Raised | None:
        """What the log of a process that has died says, if that makes its death no crash."""
        if self._on_a_gpu and (failed := re.search(limits.DEVICE_ASSERTION, log)):
            # The block and the thread differ from run to run.
            words = re.sub(r"^block: \S+ thread: \S+ ", "", failed[0])
            return Raised(self._shown(f"RuntimeError: an assertion on the device: {words}"))
        return self.starved(log, rationed)

    def _shown(self, message: str) -> str:
        # Scrubbed before the last cut, which could leave half of a secret beyond recognition.
        return self._scrub(message[: 4 * _MAX_MESSAGE])[:_MAX_MESSAGE]
