"""Holds a user's arrays to the names, dtypes and shapes that a model declares for its inputs."""

from collections.abc import Mapping

from opconform.errors import UsageError, unknown
from opconform.model.dtypes import DTYPES
from opconform.worker.protocol import End
from opconform_reference.answer import Array


def fitted_inputs(ends: list[End], feeds: Mapping[str, Array]) -> dict[str, Array]:
    """The feeds in the order of the inputs. Raises `UsageError` if they do not fit those."""
    names = [end.name for end in ends]
    if missing := [end for end in ends if end.name not in feeds]:
        wanted = ", ".join(f"{end.name!r} ({_spelled(end)})" for end in missing)
        raise UsageError(f"the inputs lack {wanted}; they have {', '.join(feeds) or 'nothing'}")
    if surplus := [name for name in feeds if name not in names]:
        raise UsageError(f"the model has no such input: {unknown('input', surplus[0], names)}")
    symbols: dict[str, tuple[int, str]] = {}
    fitted = {}
    for end in ends:
        x = feeds[end.name]
        if end.dtype == "bfloat16" and x.dtype == "float32":  # NumPy cannot save the former
            x = x.astype(DTYPES[end.dtype])
        shape = x.shape if end.shape is None else end.shape
        sizes = list(zip(shape, x.shape, strict=False))
        unlike = len(shape) != x.ndim or any(isinstance(a, int) and a != b for a, b in sizes)
        if unlike or str(x.dtype) != end.dtype:
            given = f"{x.dtype} {list(x.shape)}"
            raise UsageError(f"the input {end.name!r} must be {_spelled(end)}, and is {given}")
        for symbol, size in sizes:
            if isinstance(symbol, str) and symbol.isidentifier():
                earlier, other = symbols.setdefault(symbol, (size, end.name))
                if earlier != size:
                    raise UsageError(
                        f"{symbol} is {earlier} in {other!r}, and {size} in {end.name!r}"
                    )
        fitted[end.name] = x
    return fitted


def _spelled(end: End) -> str:
    sizes = ", ".join("?" if size is None else str(size) for size in end.shape or ())
    return end.dtype if end.shape is None else f"{end.dtype} [{sizes}]"
