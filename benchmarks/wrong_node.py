"""The plugin of `models.py`: ONNX Runtime, with one node that is 1% off in its largest element.

That is the node whose output $WRONG_VALUE names. It is wrong only as a model of its own.
"""

import os

import numpy as np
import onnxruntime


class WrongNode:
    name = "onnxruntime-wrong-node"

    def run(self, model, feeds):
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads, options.log_severity_level = 1, 4
        outputs = onnxruntime.InferenceSession(model.SerializeToString(), options).run(None, feeds)
        if [list(node.output[:1]) for node in model.graph.node] == [[os.environ["WRONG_VALUE"]]]:
            outputs[0].flat[np.argmax(abs(outputs[0]))] *= 1.01
        return outputs
