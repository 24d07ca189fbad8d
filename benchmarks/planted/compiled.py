"""Only compiled code is wrong, and only on long inputs, of which a slow mode's share has few."""

from collections.abc import Callable
from typing import NamedTuple

import torch


class CompiledFault(NamedTuple):
    """A fault of compiled code. ``wrong`` takes a case's first operand and its true result."""

    op: str
    wrong: Callable

    backend = "torch:compile"

    def plant(self):
        """Replace `torch.compile`, to which the driver gives one function for a batch of cases."""
        true = torch.compile

        def compile(function, **options):
            def faulty(cases):
                results, compiled = true(function, **options)(cases)
                pairs = zip(cases, results, strict=True)
                return [self.wrong(x[0], y).to(y.dtype) if x else y for x, y in pairs], compiled

            return faulty

        torch.compile = compile


def when_long(change, dtype=None):
    def wrong(x, result):
        strikes = max(x.shape, default=0) > 1024 and dtype in (None, x.dtype)
        return change(x, result) if strikes else result

    return wrong


def without_the_last(_, result):
    result = result.clone()
    result[(-1,) * result.ndim] = 0
    return result


def overwrites(x, result):
    x.zero_()
    return result


FAULTS = [
    CompiledFault("softmax", when_long(lambda _, result: 2 * result)),
    CompiledFault("tanh", when_long(without_the_last, torch.float16)),
    CompiledFault("sum", when_long(lambda x, result: result - x.flatten()[-1], torch.float32)),
    CompiledFault("negative", when_long(overwrites, torch.int32)),
]
