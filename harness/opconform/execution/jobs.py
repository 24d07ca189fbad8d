"""The job processes of a run. Each has its own worker for every backend, and takes whole units."""

import multiprocessing.util
import os
import signal
import sys
import threading
from collections import Counter
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor, as_completed
from concurrent.futures.process import BrokenProcessPool
from multiprocessing.connection import Connection
from pathlib import Path
from typing import NoReturn

from opconform.backends.process import Worker
from opconform.backends.registry import BACKENDS
from opconform.errors import BackendError, describe
from opconform.execution.plan import Plan, Unit
from opconform.execution.tally import Counts, Tally
from opconform.execution.unit import run_unit
from opconform.generate.strata import dtype_at
from opconform.spec.catalogue import Catalogue


class Jobs:
    """Closing it, or the death of this process in any way, ends every job and every worker."""

    def __init__(self, plan: Plan, count: int) -> None:
        # A forked job starts at once, and the caller's script needs no __main__ guard.
        context = multiprocessing.get_context("fork" if sys.platform == "linux" else "spawn")
        self._lifeline = context.Pipe(duplex=False)
        self._pool = ProcessPoolExecutor(count, context, _start_job, (plan, *self._lifeline))

    def greet(self) -> dict[str, str | BackendError]:
        """Each backend's version, or why it cannot start."""
        return self._pool.submit(_greet).result()

    def run(self, units: Sequence[Unit]) -> Iterator[tuple[Unit, list[Tally]]]:
        pending = {self._pool.submit(_run, unit): unit for unit in units}
        try:
            for future in as_completed(pending):
                yield pending.pop(future), future.result()
        except BrokenProcessPool:
            return  # the units that are missing mark the run as incomplete

    def close(self) -> None:
        for end in self._lifeline:
            end.close()
        self._pool.shutdown(cancel_futures=True)


class _Job:
    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        self.catalogue = Catalogue([Path(folder) for folder in plan.specs])
        self.workers: dict[str, Worker] = {}
        self.failures: dict[str, BackendError] = {}

    def launch(self) -> None:
        for name in self.plan.backends:
            backend = BACKENDS[name]
            try:
                self.workers[name] = Worker(
                    backend, self.plan.python.get(backend.framework), self.plan.timeout
                )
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
            return tallies + run_unit(spec, self.plan.seed, indices, workers)
        except Exception as error:  # whatever it is, the other ops still deserve their run
            why = f"opconform itself raised {describe(error)}"
            return tallies + [not_run(each.backend.name, "inconclusive", why) for each in workers]

    def leave(self) -> NoReturn:
        for worker in list(self.workers.values()):
            worker.kill()
        os._exit(0)


_job: _Job


def _start_job(plan: Plan, lifeline: Connection, far_end: Connection) -> None:
    global _job
    far_end.close()
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    _job = _Job(plan)
    signal.signal(signal.SIGTERM, lambda *_: _job.leave())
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
