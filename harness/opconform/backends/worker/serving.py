"""The loop in a worker: run each call of a batch, and answer at once."""

from __future__ import annotations

import importlib
import resource
import sys
from collections.abc import Callable
from functools import cache
from types import CodeType
from typing import Any

from .adapter import Adapter, BindingFault, Unsupported
from .wire import Channel, DTypeName, Tensor

_RSS_UNIT = 1 if sys.platform == "darwin" else 1024


def load_adapter(address: str) -> Callable[[], Adapter]:
    module, _, name = address.partition(":")
    adapter: Callable[[], Adapter] = getattr(importlib.import_module(module, __package__), name)
    return adapter


def serve(address: str, channel: Channel) -> None:
    try:
        adapter = load_adapter(address)()
    except Exception as error:
        channel.send({"failure": _describe(error)})
        return
    channel.send({"version": adapter.version, "facts": adapter.facts})
    start = _peak_memory()
    while True:
        for source, values in channel.receive():
            # One answer per call tells the harness which call a crash belongs to.
            channel.send(_answer(adapter, source, values))
        channel.send({"growth": _peak_memory() - start})


def _answer(adapter: Adapter, source: str, values: dict[str, Any]) -> dict[str, Any]:
    try:
        scope = adapter.names(_compiled(source))
        scope.update({name: _convert(adapter, name, value) for name, value in values.items()})
    except Unsupported as error:
        return {"unsupported": str(error)}
    except Exception as error:
        return {"fault": f"cannot pass the arguments: {_describe(error)}"}
    try:
        result = eval(_compiled(source), scope)
        return {
            "outputs": adapter.fetch(
                list(result) if isinstance(result, (tuple, list)) else [result]
            )
        }
    except Unsupported as error:
        return {"unsupported": str(error)}
    except BindingFault as error:
        return {"fault": str(error)}
    except Exception as error:
        return {"raised": _describe(error)}


def _convert(adapter: Adapter, name: str, value: Any) -> Any:
    if isinstance(value, Tensor):
        return adapter.tensor(name, value)
    if isinstance(value, DTypeName):
        return adapter.dtype(value.name)
    if isinstance(value, list) and value and isinstance(value[0], Tensor):
        return [adapter.tensor(f"{name}_{i}", item) for i, item in enumerate(value)]
    return value


@cache
def _compiled(source: str) -> CodeType:
    return compile(source, "<binding>", "eval")


def _describe(error: BaseException) -> str:
    return f"{type(error).__name__}: {error}"


def _peak_memory() -> int:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * _RSS_UNIT
