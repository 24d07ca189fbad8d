"""The loop in a worker: carry out each call of a request, and send the answers."""

from __future__ import annotations

import importlib
import os
import re
import resource
import signal
import sys
import time
import traceback
from collections.abc import Iterator
from functools import cache, partial
from types import ModuleType
from typing import Any

from .devices import uses_a_gpu
from .files import build_files
from .protocol import (
    BindingFault,
    Call,
    DTypeName,
    Graph,
    Large,
    Oversized,
    Tensor,
    Unsupported,
    overwritten,
    snapshot,
)
from .recipes import built, changed, summary
from .wire import Channel

_RSS_UNIT = 1 if sys.platform == "darwin" else 1024
_BINDING = "<binding>"
_DRIVERS = os.path.join(os.path.dirname(__file__), "drivers", "")
_SMALL = 10_000  # elements
# The limits of a reference's result: in a drawn case, and in a user's own, which comes alone.
_MOST_ELEMENTS, _MOST_ALONE = 2**22, 2**25
# Waking the harness costs more than a small call, so answers are held for this many seconds.
_HOLDING = 0.02

Answer = dict[str, Any]


def load_driver(name: str) -> ModuleType:
    return importlib.import_module(f".drivers.{name}", __package__)


def serve(name: str, channel: Channel, finished: memoryview) -> None:
    """Answer requests. The count of ``finished`` calls says which one a crash belongs to."""
    try:
        server = _Server(load_driver(name), channel.receive())
    except Exception as error:
        channel.send({"failure": _describe(error)})
        return
    channel.send({"facts": server.facts})
    start = _peak_memory()
    while True:
        request = channel.receive()
        if isinstance(request, dict):
            channel.send(server.files(request["packages"]))
            continue
        task, together, calls, settings, limit = request
        held, since = [], time.monotonic()
        for answer in server.answers(task, together, calls, settings, limit):
            held.append(answer)
            finished[0] += 1
            last = finished[0] == len(calls) or "spoilt" in answer
            if last or time.monotonic() > since + _HOLDING:
                channel.send([held, _peak_memory() - start])
                held, since = [], time.monotonic()


class _Server:
    """Answers calls with one driver, which it starts."""

    def __init__(self, driver: ModuleType, settings: dict[str, Any]) -> None:
        self._driver, self._usual, self._settings = driver, settings, settings
        self._bound: dict[str, Any] = {}
        self._asynchronous = uses_a_gpu(settings) and hasattr(driver, "synchronise")
        self.facts = self._call("start")
        settings.update(self.facts)

    def answers(
        self, task: str, together: bool, calls: list[Call], settings: dict[str, Any], limit: float
    ) -> Iterator[Answer]:
        """Answer each call. A small one past ``limit`` CPU seconds ends the process by SIGPROF.

        An answer that has ``spoilt`` is the last: the device has failed, with that error.
        """
        self._settings, self._bound = {**self._usual, **settings}, {}
        given = [snapshot(call.inputs) for call in calls]
        shared = self._share(task, calls) if together else {}
        if together and (failure := self._device_failure()):
            yield {**failure, "shared": True}
            return
        for position, call in enumerate(calls):
            timed = limit and _is_small(call)
            if timed:
                signal.setitimer(signal.ITIMER_PROF, limit)
            if call.large:
                answer = self._answer_large(task, call, call.large)
            else:
                answer = shared.get(position) or self._answer(task, call)
            if failure := self._device_failure():
                yield {**failure, **answer} if "raised" in answer else failure
                return
            if "outputs" in answer and isinstance(call.program, (str, Graph)):
                most = self._settings.get("most_elements", _MOST_ALONE)
                most = _MOST_ELEMENTS if len(calls) > 1 else most
                answer["outputs"] = [_within_limit(each, most) for each in answer["outputs"]]
            if "outputs" in answer and (names := overwritten(given[position], call.inputs)):
                answer["overwritten"] = names
            if timed:
                signal.setitimer(signal.ITIMER_PROF, 0)
            yield answer

    def files(self, packages: list[str]) -> list[str]:
        own = self._call("own_files") if hasattr(self._driver, "own_files") else None
        return build_files(packages, own)

    def _call(self, name: str, *arguments: Any) -> Any:
        """Call a driver's function with the settings that it has keyword-only parameters for."""
        if name not in self._bound:
            function = getattr(self._driver, name)
            code = function.__code__
            wanted = code.co_varnames[code.co_argcount :][: code.co_kwonlyargcount]
            settings = {key: self._settings[key] for key in wanted if key in self._settings}
            self._bound[name] = partial(function, **settings)
        return self._bound[name](*arguments)

    def _device_failure(self) -> Answer | None:
        """Wait for a GPU. Its errors come late, and some are then raised by every later call."""
        if self._asynchronous:
            try:
                self._call("synchronise")
            except Exception as error:
                return {"raised": _describe(error), "spoilt": _describe(error)}
        return None

    def _answer_large(self, task: str, call: Call, large: Large) -> Answer:
        """Make the inputs of a large call, and fold its results."""
        try:
            inputs = built(call.inputs, large)
            answer = self._answer(task, call._replace(inputs=inputs))
            if "outputs" in answer:
                answer["outputs"] = summary(answer["outputs"], large)
                answer["overwritten"] = changed(call.inputs, inputs, large)
        except MemoryError as error:
            return {"raised": _describe(error)}
        return answer

    def _answer(self, task: str, call: Call) -> Answer:
        try:
            model = self._model(call)
        except Unsupported as error:
            return {"unsupported": str(error)}
        except Exception as error:
            return {"fault": f"cannot build the model: {_describe(error)}"}
        try:
            function = "run_file" if self._from_file(call) else task
            return {"outputs": self._call(function, model, call.inputs)}
        except Unsupported as error:
            depth = error.__cause__ and _depth_below_binding(error.__cause__, call)
            return {"unsupported": str(error), "depth": depth}
        except BindingFault as error:
            return {"fault": str(error)}
        except Exception as error:
            return {"raised": _describe(error), "depth": _depth_below_binding(error, call)}

    def _model(self, call: Call) -> Any:
        if isinstance(call.program, Graph):
            return self._call("make_model", call.program, {**call.inputs, **call.values})
        if call.program is None or self._from_file(call):
            return call.values
        if isinstance(call.program, bytes):
            wide = call.values.get("wide", False)
            return load_driver("onnx_weights").load_model(call.program, call.inputs, wide)
        values = {name: self._convert(value) for name, value in call.values.items()}
        return _case_function(self._driver, call.program)(**values)

    def _from_file(self, call: Call) -> bool:
        """Whether the runtime reads a user's model from where it lies."""
        own = isinstance(call.program, bytes) and "file" in call.values
        return own and hasattr(self._driver, "run_file")

    def _convert(self, value: Any) -> Any:
        if isinstance(value, Tensor):
            return self._call("as_constant", value)
        return self._driver.dtype_named(value.name) if isinstance(value, DTypeName) else value

    def _share(self, task: str, calls: list[Call]) -> dict[int, Answer]:
        """Compile as one model the calls that are likely to work. The others go alone.

        If the model raises, that is the answer to each of its calls, marked as ``shared``.
        """
        hopeful = {}
        for position, call in enumerate(calls):
            try:
                model = self._model(call)
                self._call("screen", model, call.inputs)
            except Exception:
                continue
            hopeful[position] = (model, call.inputs)
        if len(hopeful) < 2:
            return {}
        try:
            results = self._call(f"{task}_together", list(hopeful.values()))
        except Exception as error:
            what = "unsupported" if isinstance(error, Unsupported) else "raised"
            return {position: {what: _describe(error), "shared": True} for position in hopeful}
        answered = ((n, outputs) for n, outputs in zip(hopeful, results) if outputs is not None)
        return {position: {"outputs": outputs} for position, outputs in answered}


def _is_small(call: Call) -> bool:
    return not call.large and sum(x.array.size for x in call.inputs.values()) <= _SMALL


def _within_limit(output: Any, most: int) -> Any:
    """An output, or only its shape if huge: the harness holds the results of a whole batch."""
    oversized = isinstance(output, Tensor) and output.array.size > most
    return Oversized(output.dtype, output.array.shape) if oversized else output


@cache
def _case_function(driver: ModuleType, source: str) -> Any:
    defined: dict[str, Any] = {}
    exec(compile(source, _BINDING, "exec"), vars(driver), defined)
    return defined["case"]


def _depth_below_binding(error: BaseException, call: Call) -> int | None:
    """An error's depth in frames below the binding: 0 in a driver's own code, None elsewhere."""
    files = [frame.f_code.co_filename for frame, _ in traceback.walk_tb(error.__traceback__)]
    if _BINDING not in files:
        return 0 if files[-1].startswith(_DRIVERS) else None
    # A function that the binding calls may lie below any number of wrappers, as under `jax.jit`.
    named = re.match(r"\w+\(", str(error))
    return 0 if named and f".{named[0]}" in str(call.program) else files[::-1].index(_BINDING)


def _describe(error: BaseException) -> str:
    return f"{type(error).__name__}: {error}"


def _peak_memory() -> int:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * _RSS_UNIT
