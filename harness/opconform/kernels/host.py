"""Runs a kernel where its crash or its hang can be told of: in a fork, or else in a thread.

A fork has the user's closures and loaded extensions as they are, with nothing to pickle. But the
runtimes of CUDA, JAX and TensorFlow do not survive one. There a crash ends the user's process, and
Python's fault handler names the case.
"""

import ctypes
import faulthandler
import os
import resource
import signal
import sys
import threading
import time
import warnings
from contextlib import suppress
from multiprocessing import Pipe
from multiprocessing.connection import Connection
from types import FunctionType

from opconform.backends.process import cause_of_death
from opconform.backends.time_limit import TimeLimit, Work, work_of
from opconform.kernels.calling import Kernel
from opconform.model.observation import Died, Hung, Observation
from opconform.worker.protocol import Call

_IDLE = 1.0  # seconds without CPU time, after which a fork is taken to wait for a lost thread
_TICK = 0.05  # seconds: less CPU time than this may go unnoticed
_SLOWER = 20  # a case may take this many times as long as the slowest before it


class Host:
    """Where a kernel runs. It starts with the first call, and anew after a crash or a hang."""

    def __init__(self, kernel: Kernel, timeout: float, *, forks: bool) -> None:
        self._kernel, self._limit, self._forks = kernel, timeout, forks
        self.seconds = 0.0  # that the last call took
        self._link: Connection | None = None
        self._child, self._thread = 0, threading.Thread()
        self._own_handler = False

    def observe(self, call: Call, label: str, *, wide: bool) -> Observation:
        """What becomes of a call. The ``label`` names it in the fault handler's traceback."""
        link, start, used = self._link or self._start(), time.monotonic(), -1.0
        try:
            link.send((call, wide, label))
            limit = TimeLimit(self._limit, self._work)
            while not link.poll(min(_IDLE, self._limit)):
                if limit.is_over():
                    self._stop()
                    return Hung(f"no answer within {self._limit:.3g} s")
                if self._forks:
                    before, used = used, round(self._work().seconds / _TICK)
                    if used == before:
                        self._stop()
                        self._forks = False
                        return self.observe(call, label, wide=wide)
            observation: Observation = link.recv()
        except (EOFError, ConnectionError):
            return Died(cause_of_death(self._stop()))
        self.seconds = time.monotonic() - start
        self._limit = max(self._limit, _SLOWER * self.seconds)
        return observation

    def close(self) -> None:
        self._stop()
        if self._own_handler:
            faulthandler.disable()

    def _start(self) -> Connection:
        self._link, theirs = Pipe()
        if not self._forks:
            if not faulthandler.is_enabled():
                faulthandler.enable(2)
                self._own_handler = True
            self._thread = _serving(self._kernel, theirs)
            return self._link
        parent = os.getpid()
        sys.stdout.flush()
        with warnings.catch_warnings(action="ignore"):  # of threads, which `observe` allows for
            self._child = os.fork()
        if not self._child:
            try:
                self._link.close()
                faulthandler.disable()  # shrinking repeats a crash many times
                resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
                # OpenMP keeps a pool for each thread, and this one's has not survived the fork.
                thread = _serving(self._kernel, theirs)
                while thread.is_alive() and os.getppid() == parent:
                    thread.join(_IDLE)
            finally:
                os._exit(1)
        theirs.close()
        return self._link

    def _stop(self) -> int:
        """End the fork or the thread. Gives the fork's exit code."""
        link, child, self._link, self._child = self._link, self._child, None, 0
        if link:
            link.close()
        if child:
            os.kill(child, signal.SIGKILL)
            return os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
        if link:
            self._thread.join(_IDLE / 10)
        if self._thread.is_alive():  # which ends a loop in Python, though not one in C
            thread = ctypes.c_ulong(self._thread.ident or 0)
            ctypes.pythonapi.PyThreadState_SetAsyncExc(thread, ctypes.py_object(SystemExit))
        return 1

    def _work(self) -> Work:
        return work_of(self._child or os.getpid())


def _serving(kernel: Kernel, link: Connection) -> threading.Thread:
    thread = threading.Thread(target=_serve, args=(kernel, link), daemon=True)
    thread.start()
    return thread


def _serve(kernel: Kernel, link: Connection) -> None:
    with link, suppress(EOFError, OSError):
        while True:
            call, wide, label = link.recv()
            # A traceback shows a frame by the name of its code, so that is made the label.
            named = FunctionType(_observe.__code__.replace(co_name=label), {})
            link.send(named(kernel, call, wide))


def _observe(kernel: Kernel, call: Call, wide: bool) -> Observation:
    observation = kernel.observe(call, wide)
    print(end="", flush=True)  # what the kernel has printed would be lost with a fork
    return observation
