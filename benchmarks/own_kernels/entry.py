"""The entries of the benchmark, and the decorators `right` and `wrong` that enter a kernel."""

from collections.abc import Callable
from dataclasses import dataclass

from own_kernels.meanings import Meaning

ENTRIES = {}


@dataclass
class Entry:
    """A kernel, whether it is right, and all its options for `assert_conforms`."""

    kernel: Callable
    meaning: Meaning
    right: bool
    options: dict


def _entered(right):
    def by(meaning, **options):
        def enter(kernel):
            ENTRIES[kernel.__name__] = Entry(kernel, meaning, right, meaning.options | options)
            return kernel

        return enter

    return by


right, wrong = _entered(True), _entered(False)
