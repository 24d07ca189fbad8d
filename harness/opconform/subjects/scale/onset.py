"""Searches for the size at which a large call starts to fail."""

from bisect import bisect_left
from collections.abc import Callable

_BUDGET = 60  # evaluations


def find_onset(
    failing: int, borders: list[int], fails: Callable[[int], bool], cost: Callable[[int], int]
) -> None:
    """Try sizes below a ``failing`` one, such that the last to fail is the least that does.

    Most defects start at one of the ``borders``, where a count or an index passes a power of two.
    So those are searched first, then the sizes next to them, and only then all that lie between.
    ``cost`` says how many evaluations a size counts as.
    """
    passing, budget = -1, _BUDGET

    def narrow(size: int) -> bool:
        """Try a size if it is still open, and say whether it is known to fail."""
        nonlocal passing, failing, budget
        if passing < size < failing and budget > 0:
            budget -= cost(size)
            passing, failing = (passing, size) if fails(size) else (size, failing)
        return size >= failing

    if borders and narrow(borders[-1]) and narrow(failing - 1):  # the likeliest, and the dearest
        bisect_left(borders, True, key=narrow)
    for size in (failing - 1, passing + 1, passing + 2, passing + 4, passing + 64):
        narrow(size)
    while failing - passing > 1 and budget > 0:
        narrow((passing + failing) // 2)
