"""A plugin: ONNX Runtime, with the fault of large calls that FAULT names."""

import os
import time
from pathlib import Path

import numpy as np
import onnxruntime


class AtScale:
    name = "at-scale"

    def run(self, model, feeds):
        fault, x = os.environ.get("FAULT"), next(iter(feeds.values()))
        if fault == "tail" and x.size > 50_000:
            feeds = {name: each.copy() for name, each in feeds.items()}
            next(iter(feeds.values())).reshape(-1)[-1] += 1
        if fault == "greedy" and x.size > 50_000:
            np.ones(2**30, np.int8).sum()
        if fault == "hang" and x.size > 5_000:
            time.sleep(600)
        if fault == "slow-or-raising":
            with Path(os.environ["CALLS"]).open("a") as calls:
                print(x.size, file=calls)
            if x.size > 150_000:
                raise ValueError("the length is negative")
        if fault in ("slow", "slow-or-raising"):
            time.sleep(x.size / 20_000)
        [y] = onnxruntime.InferenceSession(model.SerializeToString()).run(None, feeds)
        flat = y.reshape(-1)
        if fault == "wrapping" and y.size > 2**16:
            flat[2**16 :] = flat[np.arange(2**16, y.size) % 2**16]
        if fault == "one-element" and y.size > 40_000:
            flat[33_333] = np.nan
        if fault == "always" or (fault == "remainder" and max(y.shape) % 4 == 1):
            flat[-1] += 1
        if fault == "short" and y.size > 2**15:
            y = y[:-1]
        if fault == "crash" and y.size >= 2**15:
            os.abort()
        return [y]
