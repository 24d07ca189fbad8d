"""Matches a value that a user gave with one that a spec would draw."""

import math
from typing import Any

import numpy as np

from opconform.arguments.unknowns import ANYTHING, Key, Unknown


class Unlike(Exception):
    """A mismatch of a given value with a drawn one. The message follows the value's name.

    ``closeness`` is 0 if only one of the two is None, 1 for another sort or length, and else 2.
    """

    def __init__(self, problem: str, closeness: int = 2) -> None:
        super().__init__(problem)
        self.closeness = closeness


def matched(wanted: Any, given: Any, numbers: dict[Key, Any], *, exactly: bool) -> Any:
    """Convert ``given`` to the types of ``wanted``, and settle the unknown ``numbers`` it meets.

    Unless ``exactly``, any number, flag or dtype may stand in for another.
    """
    if wanted is ANYTHING:
        return given
    if wanted is None or given is None:
        if wanted is not given:
            problem = (
                "must be given too" if given is None else "does not go with the other arguments"
            )
            raise Unlike(problem, 0)
        return None
    if isinstance(wanted, list | tuple) and isinstance(given, list | tuple):
        if len(wanted) == len(given):
            try:
                pairs = zip(wanted, given, strict=True)
                return [matched(*pair, numbers, exactly=exactly) for pair in pairs]
            except Unlike as unlike:
                raise Unlike(_instead(wanted, given), unlike.closeness) from None
    elif (converted := _converted(wanted, given)) is not None:
        if isinstance(wanted, Unknown):
            wanted = numbers.setdefault(wanted.key, converted) if wanted.key else converted
        elif not (exactly or isinstance(wanted, str)):
            wanted = converted
        if wanted is converted or wanted == converted:
            return converted
        raise Unlike(_instead(wanted, given))
    raise Unlike(_instead(wanted, given), 1)


def _converted(wanted: Any, given: Any) -> Any:
    """Convert ``given`` to the type of ``wanted``. None if it is another sort of thing."""
    kind = wanted.kind if isinstance(wanted, Unknown) else type(wanted)
    if kind is bool or kind is np.bool_:
        return bool(given) if isinstance(given, int) and given in (0, 1) else None
    if kind is None or issubclass(kind, int | float | np.number):
        if isinstance(given, bool) or not isinstance(given, int | float):
            return None
        if kind is None:
            return given
        if issubclass(kind, float | np.floating):
            in_float32 = isinstance(wanted, Unknown) or _single(wanted) == wanted
            return _single(given) if in_float32 else float(given)
        fits = -(2**63) <= given < 2**63 or given == wanted  # as the largest uint64 may be
        return int(given) if given % 1 == 0 and fits else None
    return given if isinstance(given, np.dtype if isinstance(wanted, np.dtype) else kind) else None


def _single(number: float) -> float:
    """Round to float32, in which ONNX and TensorFlow hold attributes, and so specs draw them."""
    with np.errstate(all="ignore"):
        rounded = float(np.float32(number))
    return rounded if math.isclose(rounded, number, rel_tol=2**-23) else float(number)


def _instead(wanted: Any, given: Any) -> str:
    return f"is {spelled(given)}, and with the other arguments must be {spelled(wanted)}"


def spelled(value: Any, *, listed: bool = False) -> str:
    """Spell a value as ``--arg`` takes it."""
    if isinstance(value, Unknown):
        if listed:
            return "x" if value.kind is float else "n"
        return "an integer" if value.kind is int else "a number"
    if isinstance(value, list | tuple):
        return f"[{', '.join(spelled(each, listed=True) for each in value)}]"
    return str(value).lower() if value is None or isinstance(value, bool) else str(value)
