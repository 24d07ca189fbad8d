"""A call's time limit, which does not count the time that a busy machine keeps the call waiting.

By the clock alone, a compilation that takes a third of its limit would be a hang beside other jobs.
"""

import select
import socket
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any, NamedTuple

import psutil

_IDLE_SHARE = 0.05  # of a core: what threads may use that only poll


class Work(NamedTuple):
    """The CPU time that some processes have used, and whether one of them wants a core now."""

    seconds: float
    runnable: bool


def work_of(pid: int, *, itself: bool = True) -> Work:
    """That of a process and of all that it has started, such as compilers."""
    seconds, runnable, processes = 0.0, False, []
    with suppress(psutil.Error):
        parent = psutil.Process(pid)
        processes = [parent] * itself + parent.children(recursive=True)
    for each in processes:
        with suppress(psutil.Error):
            seconds += sum(each.cpu_times()[:4])
            runnable |= each.status() == psutil.STATUS_RUNNING and each != psutil.Process()
    return Work(seconds, runnable)


class TimeLimit:
    """The seconds that a call has left. Ask `is_over` after each wait of ``step`` seconds.

    A step in which the call worked costs the CPU time that it got, and any other its whole length.
    So both an endless loop and a deadlock reach the limit.
    """

    def __init__(self, seconds: float, work: Callable[[], Work]) -> None:
        self.step = min(seconds / 8, 1.0)
        self._left, self._work, self._asked = seconds, work, time.monotonic()
        self._used: float | None = None  # most calls end before it is worth looking up

    def is_over(self) -> bool:
        now, work = time.monotonic(), self._work()
        cost = now - self._asked
        if self._used is not None:
            used = max(work.seconds - self._used, 0.0)
            if work.runnable or used > _IDLE_SHARE * cost:
                cost = min(used, cost)
        self._left, self._asked, self._used = self._left - cost, now, work.seconds
        return self._left <= 0


class LimitedSocket(socket.socket):
    """A socket whose time-out, when it reads, is a `TimeLimit` on the processes that answer."""

    def __init__(self, plain: socket.socket, work: Callable[[], Work]) -> None:
        super().__init__(fileno=plain.detach())
        self._work, self._readable = work, select.poll()
        self._readable.register(self, select.POLLIN)

    def recv_into(self, *arguments: Any, **options: Any) -> int:
        if seconds := self.gettimeout():
            limit = TimeLimit(seconds, self._work)
            while not self._readable.poll(1000 * limit.step):
                if limit.is_over():
                    raise TimeoutError
        return super().recv_into(*arguments, **options)
