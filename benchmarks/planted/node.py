"""A plugin: ONNX Runtime, whose node with the output $WRONG_VALUE is off by 1% in one element."""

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
