"""Random decisions that stay the same across Python releases."""

import hashlib
from collections.abc import Callable, Sequence
from itertools import chain
from typing import Any, TypeVar

import numpy as np

T = TypeVar("T")

_WORD = np.dtype("<u8")


class RandomSource:
    """A stream of random decisions that its key determines. ``rng`` gives numbers in bulk."""

    def __init__(self, *key: object) -> None:
        bits = np.random.PCG64(_Digest(key))  # type: ignore[arg-type]
        self.rng = rng = np.random.Generator(bits)
        # In batches, since a call of NumPy costs far more than a number.
        self._random: Callable[[], float] = chain.from_iterable(
            iter(lambda: rng.random(24).tolist(), None)
        ).__next__

    def chance(self, probability: float) -> bool:
        return self._random() < probability

    def between(self, low: int, high: int) -> int:
        return low + int(self._random() * (high - low + 1))

    def one_of(self, options: Sequence[T]) -> T:
        return options[int(self._random() * len(options))]

    def shuffled(self, items: Sequence[T]) -> list[T]:
        random = self._random
        return sorted(items, key=lambda _: random())

    def some_of(self, items: Sequence[T]) -> list[T]:
        """At least one of the items, in any order."""
        return self.shuffled(items)[: self.between(1, len(items))]


class _Digest(np.random.bit_generator.ISeedSequence):
    """A seed from a hash of a key. NumPy's `SeedSequence` takes longer than a small case."""

    def __init__(self, key: object) -> None:
        self._hash = hashlib.shake_128(repr(key).encode())

    def generate_state(self, n_words: int, dtype: Any = np.uint32) -> Any:
        return np.frombuffer(self._hash.digest(8 * n_words), _WORD).astype(dtype)
