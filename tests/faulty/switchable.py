"""A plugin: ONNX Runtime, with the faults that the environment variable FAULTS names."""

import os
import random
import time
from collections import Counter
from pathlib import Path

import numpy as np
import onnxruntime

FAULTS = os.environ.get("FAULTS", "").split()


class Switchable:
    name = "switchable"
    version = os.environ.get("RELEASE", "1")
    dtypes = ("float32", "float64", "int32")

    def __init__(self):
        self.calls, self.buffers = Counter(), {}

    def run(self, model, feeds):
        operator = model.graph.node[-1].op_type
        # The first process to come here says so, and waits for as long as the gate is shut.
        gate = Path(os.environ.get("GATE", "/no/such/gate"))
        if operator == "Tile" and gate.exists() and not gate.read_text():
            gate.write_text(str(os.getppid()))
            while gate.exists():
                time.sleep(0.05)
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        self.calls[operator] += 1
        self.call = self.calls[operator]
        [y] = onnxruntime.InferenceSession(model.SerializeToString(), options).run(None, feeds)
        for fault in FAULTS:
            target, _, name = fault.partition(":")
            name, _, dtype = name.partition(":")
            if target == operator and dtype in ("", y.dtype.name):
                y = getattr(self, name)(y)
        return [y]

    def loses_nan(self, y):
        return np.where(np.isnan(y), 0, y).astype(y.dtype)

    def is_off(self, y):
        return np.asarray(y + y.dtype.type(1))

    def raises(self, y):
        raise RuntimeError("it broke")

    def has_no_kernel(self, y):
        raise NotImplementedError("no kernel")

    def takes_only_long_rows(self, y):
        return y if y.size > 60_000 else self.has_no_kernel(y)

    def takes_only_high_ranks(self, y):
        return y if y.ndim > 4 else self.has_no_kernel(y)

    def raises_otherwise(self, y):
        raise RuntimeError("the licence has run out")

    def raises_on_nan(self, y):
        return self.raises(y) if np.isnan(y).any() else y

    def is_off_when_long(self, y):
        return self.is_off(y) if y.size > 64 else y

    def is_off_when_huge(self, y):
        return self.is_off(y) if y.size > 4000 else y

    def is_off_in_one_element(self, y):
        return np.where(np.arange(y.size).reshape(y.shape), y, self.is_off(y))

    def is_off_in_scalars(self, y):
        return self.is_off(y) if y.size == 1 else y

    def is_doubled_in_matrices(self, y):
        return y * y.dtype.type(2) if y.ndim == 2 and y.size <= 64 and self._plain(y) else y

    def is_off_at_the_end_when_long(self, y):
        last = np.arange(y.size).reshape(y.shape) == y.size - 1
        return np.where(last, self.is_off_when_long(y), y)

    def is_off_past_twenty(self, y):
        return np.where((y > 20) & (y < 60), self.is_off(y), y)

    def is_off_past_a_million(self, y):
        return np.where((y > 1e6) & (y < 1e30), -y, y)

    def loses_the_largest(self, y):
        return np.where(np.isfinite(y) & (y > 1e38), 0, y).astype(y.dtype)

    def grows_with_length(self, y):
        return np.asarray(y * y.dtype.type(1 + 1e-5 * y.size * self._plain(y)))

    def _plain(self, y):
        return bool((np.abs(y) < 1e30).all())

    def raises_when_empty(self, y):
        return y if y.size else self.raises(y)

    def raises_otherwise_on_scalars(self, y):
        return self.raises_otherwise(y) if y.size == 1 else y

    def is_an_ulp_off(self, y):
        return np.asarray(np.nextafter(y, y.dtype.type(np.inf)))

    def is_a_thousandth_off(self, y):
        return np.asarray(y * y.dtype.type(1.001))

    def is_a_hundredth_off(self, y):
        return np.asarray(y * y.dtype.type(0.99))

    def is_noisy(self, y):
        return np.asarray(y * (1 + 2e-6 * np.cos(y)).astype(y.dtype))

    def is_squared_in_matrices(self, y):
        return y * y + 9 if y.ndim == 2 and self._plain(y * y) else y

    def is_garbage(self, y):
        return np.asarray(y * y.dtype.type(-37))

    def is_random_garbage(self, y):
        return np.asarray(y * y.dtype.type(2 ** random.SystemRandom().uniform(2, 20)))

    def gives_nan(self, y):
        return np.full_like(y, np.nan)

    def is_flattened(self, y):
        return y.ravel()

    def raises_when_long(self, y):
        return self.raises(y) if y.size > 64 else y

    def crashes(self, y):
        os.abort()

    def crashes_when_long(self, y):
        return self.crashes(y) if y.size > 64 else y

    def hangs_when_long(self, y):
        return time.sleep(600) if y.size > 64 else y

    def stalls_once_and_is_slow_on_one_element(self, y):
        until = time.process_time() + 1.1 * (y.size == 1)
        while time.process_time() < until:
            pass
        return self.stalls_once(y)

    def refuses_most_shapes(self, y):
        return self.is_gone(y) if y.ndim != 1 else y

    def tires(self, y):
        return self.is_off(y) if self.call > 20 else y

    def crashes_when_tired(self, y):
        return self.crashes(y) if self.call > 20 else y

    def returns_a_stale_buffer(self, y):
        return self.buffers.setdefault((y.shape, y.dtype), y)

    def strikes_every_twentieth(self, y):
        return y if self.call % 20 else self.is_off(y)

    def strikes_one_in_twenty(self, y):
        return self.is_off(y) if random.SystemRandom().random() < 0.05 else y

    def strikes_one_in_two(self, y):
        return self.is_off(y) if random.SystemRandom().random() < 0.5 else y

    def leaves_nan_unwritten(self, y):
        """As memory that holds the right value by luck, half of the time."""
        garbage = random.SystemRandom().choice([np.nan, np.nan, 1e-30, 1e30])
        return np.where(np.isnan(y), garbage, y).astype(y.dtype)

    def fails_once(self, y):
        return self.is_off(y) if self._first_time() else y

    def stalls_once(self, y):
        return time.sleep(600) if self._first_time() else y

    def _first_time(self):
        luck = Path(os.environ["LUCK"])
        return not luck.exists() and not luck.touch()

    def lacks_a_module(self, y):
        return __import__("no_such_dependency")

    def fills_the_disk(self, y):
        raise OSError(28, os.strerror(28))

    def is_gone(self, y):
        if y.size:  # an empty result needs no kernel
            raise NotImplementedError("no such kernel")
        return y

    def comes_and_goes(self, y):
        luck = Path(os.environ["LUCK"])
        with luck.open("a") as file:
            file.write(".")
        return self.is_off(y) if luck.stat().st_size % 2 else y
