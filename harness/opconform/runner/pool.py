"""Runs units on this machine, in job processes."""

import ctypes
import gc
import multiprocessing.util
import os
import platform
import signal
import sys
import threading
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import FIRST_COMPLETED, Future, ProcessPoolExecutor, wait
from concurrent.futures.process import BrokenProcessPool
from contextlib import suppress
from multiprocessing.connection import Connection
from multiprocessing.sharedctypes import Synchronized
from typing import NoReturn, TypeVar

from threadpoolctl import threadpool_limits

from opconform.backends.launching import MMAP_THRESHOLD, TRIM_THRESHOLD
from opconform.formats.baseline.model import Baseline
from opconform.model.plan import Plan, Unit
from opconform.runner.job import Handshake, Job, UnitResult

_HEARTBEAT = 0.25
_MALLOC_OPTIONS = {-1: TRIM_THRESHOLD, -3: MMAP_THRESHOLD}  # by their numbers in glibc's malloc.h

T = TypeVar("T")


class Pool:
    """A pool of jobs. Closing it, or any death of this process, ends every job and worker.

    While it waits for the jobs, it calls ``progress`` with the number of cases that they have run.
    """

    def __init__(self, plan: Plan, count: int, progress: Callable[[int], None]) -> None:
        # A forked job starts at once, and the caller's script needs no __main__ guard.
        context = multiprocessing.get_context("fork" if sys.platform == "linux" else "spawn")
        self._lifeline = context.Pipe(duplex=False)
        self._done, self._progress = context.Value("q", 0), progress
        arguments = (plan, self._done, *self._lifeline)
        self._pool = ProcessPoolExecutor(count, context, _start_job, arguments)

    def handshake(self) -> Handshake:
        return next(self._as_completed({self._pool.submit(_handshake)})).result()

    def run(self, units: Mapping[Unit, Baseline | None]) -> Iterator[UnitResult]:
        # If a job dies, the units that are missing mark the run as incomplete.
        with suppress(BrokenProcessPool):
            for future in self._as_completed({self._pool.submit(_run, *u) for u in units.items()}):
                yield future.result()

    def _as_completed(self, futures: set[Future[T]]) -> Iterator[Future[T]]:
        while futures:
            finished, futures = wait(futures, _HEARTBEAT, FIRST_COMPLETED)
            yield from finished
            self._progress(self._done.get_obj().value)  # a job may have died holding the lock

    def close(self) -> None:
        for end in self._lifeline:
            end.close()
        self._pool.shutdown(cancel_futures=True)


_job: Job
_done: "Synchronized[int]"


def _start_job(
    plan: Plan, done: "Synchronized[int]", lifeline: Connection, far_end: Connection
) -> None:
    global _job, _done
    far_end.close()
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    _tune()
    _job, _done = Job(plan), done
    signal.signal(signal.SIGTERM, lambda *_: _leave())
    # A job that ends in the ordinary way skips atexit, but runs these.
    multiprocessing.util.Finalize(None, _leave, exitpriority=0)
    _job.launch()

    def watch() -> None:
        lifeline.poll(None)
        _leave()

    threading.Thread(target=watch, daemon=True).start()


def _tune() -> None:
    gc.freeze()
    gc.set_threshold(20_000)  # a batch of cases is many small objects, and no cycles
    threadpool_limits(1)  # the jobs fill the cores, and BLAS spins while it waits for a thread
    if sys.platform == "linux":
        # A job that woke for each answer would keep taking the processor from its worker.
        with suppress(OSError):
            os.sched_setscheduler(0, os.SCHED_BATCH, os.sched_param(0))
    if platform.libc_ver()[0] == "glibc":
        for option in _MALLOC_OPTIONS.items():
            ctypes.CDLL(None).mallopt(*option)


def _leave() -> NoReturn:
    _job.kill()
    os._exit(0)


def _handshake() -> Handshake:
    return _job.handshake()


def _run(unit: Unit, known: Baseline | None) -> UnitResult:
    return _job.run(unit, known, _advance)


def _advance(cases: int) -> None:
    with _done.get_lock():
        _done.value += cases
