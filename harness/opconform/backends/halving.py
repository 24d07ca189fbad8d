"""Finds the call at fault when a batch that was compiled as one model raises, crashes or hangs."""

from collections.abc import Callable, Sequence

from opconform.backends.observation import Died, Hung, Observation, Raised, Returned
from opconform.backends.worker.protocol import Call

# Runs calls as one model. For each, its own observation, or else None; and that of the model.
Together = Callable[[Sequence[Call]], tuple[list[Observation | None], Observation | None]]


def run_halving(
    calls: Sequence[Call], together: Together, *, valid: bool = True
) -> list[Observation]:
    """Observe the calls. The list ends early after a crash or a hang of one of them.

    A failure of ``valid`` calls that neither half has is put on the first of them. The lane sees
    that this call passes alone, and looks for the company that it needs.
    """
    own, whole = together(calls)
    spoiled = [position for position, each in enumerate(own) if each is None]
    again: list[Observation] = []
    for half in (spoiled[: len(spoiled) // 2], spoiled[len(spoiled) // 2 :]):
        found = run_halving([calls[i] for i in half], together, valid=valid) if half else []
        again += found
        if found and isinstance(found[-1], Died | Hung):
            break
    returned = all(isinstance(each, Returned) for each in again)
    if valid and returned and isinstance(whole, Raised | Died | Hung):
        again[0] = whole
    rest = iter(again)
    merged = [each or next(rest, None) for each in own]
    return [each for each in merged[: [*merged, None].index(None)] if each]
