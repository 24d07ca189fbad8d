"""A plugin: ONNX Runtime, with the faults that the environment variable FAULTS names."""

import os
import time
from pathlib import Path

import numpy as np
import onnxruntime

FAULTS = os.environ.get("FAULTS", "").split()


class Switchable:
    name = "switchable"
    version = os.environ.get("RELEASE", "1")
    dtypes = ("float32", "float64", "int32")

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

    def raises_on_nan(self, y):
        return self.raises(y) if np.isnan(y).any() else y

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
