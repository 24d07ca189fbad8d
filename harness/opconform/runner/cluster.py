"""Runs units on the workers of a Dask scheduler, which takes a unit elsewhere if one dies."""

import threading
import time
import uuid
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from typing import Any

from opconform.errors import BackendError, OpconformError, UsageError, describe
from opconform.formats.baseline.model import Baseline
from opconform.model.plan import Plan, Unit
from opconform.runner.job import Handshake, Job, UnitResult

# In seconds.
_CONNECTING = 10
_MOST_WITHOUT_WORKERS = 120
_MOST_IDLE = 60
_HEARTBEAT = 0.25


class Cluster:
    """Runs units on Dask. While it waits, it gives ``progress`` the cases of the finished units."""

    def __init__(self, plan: Plan, address: str, progress: Callable[[int], None]) -> None:
        try:
            import distributed  # noqa: PLC0415 (an extra)
        except ImportError:
            raise BackendError(
                "--scheduler needs Dask. The extra opconform[dask] installs it."
            ) from None
        self._plan, self._address, self._progress = plan, address, progress
        self._run, self._done = uuid.uuid4().hex, 0
        try:
            self._client = distributed.Client(address, timeout=_CONNECTING, set_as_default=False)
        except ValueError as error:
            raise UsageError(f"--scheduler takes an address, not {address!r}: {error}") from None
        except OSError as error:
            raise BackendError(f"cannot reach the scheduler at {address}: {error}") from None

    def handshake(self) -> Handshake:
        handshake: Handshake = next(self._results([self._submit(_handshake, "start")]))
        return handshake

    def run(self, units: Mapping[Unit, Baseline | None]) -> Iterator[UnitResult]:
        futures = [self._submit(_run, f"{u.op}-{u.start}", u, known) for u, known in units.items()]
        for result in self._results(futures):
            self._done += result.unit.stop - result.unit.start
            self._progress(self._done)
            yield result

    def close(self) -> None:
        if self._client.status == "running":
            with suppress(OSError):
                self._client.run(_dismiss, self._run, on_error="ignore")
        self._client.close()

    def _submit(self, task: Callable[..., object], name: str, *arguments: object) -> Any:
        key = f"opconform-{name}-{self._run}"
        return self._client.submit(
            _unwrapped, task, _Opaque(self._run, self._plan, *arguments), key=key
        )

    def _results(self, futures: list[Any]) -> Iterator[Any]:
        """Yield results as they come. A failed unit is reported after the others have run."""
        manned, failure = time.monotonic(), None
        while futures:
            time.sleep(_HEARTBEAT)
            for future in [each for each in futures if each.done()]:
                try:
                    result = future.result(timeout=_CONNECTING)
                except TimeoutError:
                    continue  # its worker died with it, so it is being run again
                except Exception as error:
                    failure = failure or error
                else:
                    yield result
                futures.remove(future)
                future.release()
            self._progress(self._done)
            if self._workers():
                manned = time.monotonic()
            elif time.monotonic() - manned > _MOST_WITHOUT_WORKERS:
                raise BackendError(f"{self._address} had no worker for {_MOST_WITHOUT_WORKERS} s")
        if failure:
            said = str(failure) if isinstance(failure, OpconformError) else describe(failure)
            raise BackendError(f"on the cluster at {self._address}: {said}")

    def _workers(self) -> int:
        try:
            return len(self._client.nthreads())
        except Exception as error:  # which one depends on how far Dask is with closing down
            raise BackendError(
                f"lost the scheduler at {self._address}: {describe(error)}"
            ) from None


class _Opaque:
    """A wrapper against Dask, which rebuilds dataclasses and containers to look for futures."""

    def __init__(self, *arguments: object) -> None:
        self.arguments = arguments


def _unwrapped(task: Callable[..., object], given: _Opaque) -> object:
    return task(*given.arguments)


# The rest runs on a Dask worker, where a run's jobs outlive its tasks: frameworks start slowly.
_lock = threading.Lock()
_jobs: dict[Job, str] = {}
_idle: dict[Job, threading.Timer] = {}


def _handshake(run: str, plan: Plan) -> Handshake:
    with _job(run, plan) as job:
        return job.handshake()


def _run(run: str, plan: Plan, unit: Unit, known: Baseline | None) -> UnitResult:
    with _job(run, plan) as job:
        return job.run(unit, known)


@contextmanager
def _job(run: str, plan: Plan) -> Iterator[Job]:
    with _lock:
        if job := next((each for each in _idle if _jobs[each] == run), None):
            _idle.pop(job).cancel()
        else:
            job = Job(plan)
            job.launch()
            _jobs[job] = run
    try:
        yield job
    finally:
        with _lock:  # the timer is for a run that is killed before it can dismiss its jobs
            _idle[job] = timer = threading.Timer(_MOST_IDLE, _retire, [job])
            timer.daemon = True
            timer.start()


def _retire(job: Job) -> None:
    with _lock:
        if timer := _idle.pop(job, None):
            timer.cancel()
            del _jobs[job]
            job.close()


def _dismiss(run: str) -> None:
    with _lock:
        jobs = [job for job, its_run in _jobs.items() if its_run == run]
    for job in jobs:
        job.kill()
        _retire(job)
