"""The job processes of a run. Each has its own worker for every backend, and takes whole units."""

import multiprocessing.util
import os
import signal
import sys
import threading
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ProcessPoolExecutor, wait
from concurrent.futures.process import BrokenProcessPool
from contextlib import suppress
from multiprocessing.connection import Connection
from multiprocessing.sharedctypes import Synchronized
from pathlib import Path
from typing import NoReturn, TypeVar

from opconform.backends.process import Worker
from opconform.backends.registry import Registry, interpreter_of
from opconform.errors import BackendError, describe
from opconform.execution.unit import run_unit
from opconform.findings.tally import Counts, Tally
from opconform.generate.plan import Plan, Unit
from opconform.generate.strata import dtype_at
from opconform.spec.catalogue import Catalogue

_HEARTBEAT = 0.25

T = TypeVar("T")


class Jobs:
    """Closing it, or the death of this process in any way, ends every job and every worker.

    While it waits for the jobs, it calls ``progress`` with the number of cases that they have run.
    """

    def __init__(self, plan: Plan, count: int, progress: Callable[[int], None]) -> None:
        # A forked job starts at once, and the caller's script needs no __main__ guard.
        context = multiprocessing.get_context("fork" if sys.platform == "linux" else "spawn")
        self._lifeline = context.Pipe(duplex=False)
        self._done, self._progress = context.Value("q", 0), progress
        arguments = (plan, self._done, *self._lifeline)
        self._pool = ProcessPoolExecutor(count, context, _start_job, arguments)

    def greet(self) -> dict[str, str | BackendError]:
        """Each backend's version, or why it cannot start."""
        return next(self._as_completed({self._pool.submit(_greet)})).result()

    def run(self, units: Sequence[Unit]) -> Iterator[tuple[Unit, list[Tally]]]:
        # If a job dies, the units that are missing mark the run as incomplete.
        with suppress(BrokenProcessPool):
            pending = {self._pool.submit(_run, unit): unit for unit in units}
            for future in self._as_completed(set(pending)):
                yield pending.pop(future), future.result()

    def _as_completed(self, futures: set[Future[T]]) -> Iterator[Future[T]]:
        while futures:
            finished, futures = wait(futures, _HEARTBEAT, FIRST_COMPLETED)
            yield from finished
            self._progress(self._done.get_obj().value)  # a job may have died holding the lock

    def close(self) -> None:
        for end in self._lifeline:
            end.close()
        self._pool.shutdown(cancel_futures=True)


class _Job:
    def __init__(self, plan: Plan, done: "Synchronized[int]") -> None:
        self.plan, self._done = plan, done
        self.catalogue = Catalogue([Path(folder) for folder in plan.specs])
        self.workers: dict[str, Worker] = {}
        self.failures: dict[str, BackendError] = {}

    def launch(self) -> None:
        registry = Registry(self.plan.plugins)
        for name in self.plan.backends:
            python = interpreter_of(registry[name], self.plan.python)
            try:
                self.workers[name] = Worker(registry[name], python, self.plan.timeout)
            except BackendError as error:
                self.failures[name] = error

    def ready(self) -> list[Worker]:
        for name, worker in list(self.workers.items()):
            try:
                worker.wait()
            except BackendError as error:
                self.failures[name] = error
                self.workers.pop(name).close()
        return list(self.workers.values())

    def run(self, unit: Unit) -> list[Tally]:
        spec = self.catalogue[unit.op]
        indices = self.plan.indices(spec, unit)
        dtypes = Counter(dtype_at(spec, index) for index in indices)

        def not_run(backend: str, outcome: str, why: str) -> Tally:
            counts = {dtype: Counts(**{outcome: cases}) for dtype, cases in dtypes.items()}
            return Tally(backend, counts, [], Counter({why: len(indices)}))

        workers = self.ready()
        tallies = [not_run(name, "skipped", str(why)) for name, why in self.failures.items()]
        try:
            return tallies + run_unit(spec, self.plan.seed, indices, workers, self._advance)
        except Exception as error:  # whatever it is, the other ops still deserve their run
            why = f"opconform itself raised {describe(error)}"
            return tallies + [not_run(each.backend.name, "inconclusive", why) for each in workers]

    def _advance(self, cases: int) -> None:
        with self._done.get_lock():
            self._done.value += cases

    def leave(self) -> NoReturn:
        for worker in list(self.workers.values()):
            worker.kill()
        os._exit(0)


_job: _Job


def _start_job(
    plan: Plan, done: "Synchronized[int]", lifeline: Connection, far_end: Connection
) -> None:
    global _job
    far_end.close()
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    _job = _Job(plan, done)
    signal.signal(signal.SIGTERM, lambda *_: _job.leave())
    # A job that ends in the ordinary way skips atexit, but runs these.
    multiprocessing.util.Finalize(None, _job.leave, exitpriority=0)
    _job.launch()

    def watch() -> None:
        lifeline.poll(None)
        _job.leave()

    threading.Thread(target=watch, daemon=True).start()


def _greet() -> dict[str, str | BackendError]:
    return {**{worker.backend.name: worker.version for worker in _job.ready()}, **_job.failures}


def _run(unit: Unit) -> list[Tally]:
    return _job.run(unit)
