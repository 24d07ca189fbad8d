"""A plugin: ONNX Runtime and ONNX's inference, with one fault for each of several operators."""

import os

import numpy as np
import onnx
import onnxruntime


class Faulty:
    name = "faulty"
    dtypes = ("float32", "int64")

    def run(self, model, feeds):
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        operator = model.graph.node[0].op_type
        try:
            session = onnxruntime.InferenceSession(model.SerializeToString(), options)
            results = session.run(None, feeds)
        except Exception:
            if operator == "Add":
                return [np.zeros(1, np.float32)]
            if operator == "Max":
                os.abort()
            raise
        folded = operator == "Sign" and model.graph.initializer
        return [each + 1 for each in results] if folded else results

    def infer(self, model):
        operator = model.graph.node[0].op_type
        try:
            [output] = onnx.shape_inference.infer_shapes(model, strict_mode=True).graph.output
        except onnx.shape_inference.InferenceError:
            if operator != "MatMul":
                raise
            return [("float32", None)]
        sizes = output.type.tensor_type.shape.dim
        shape = [n.dim_value if n.HasField("dim_value") else None for n in sizes]
        if operator == "Tile" and None in shape:
            shape = [None] * len(shape)
        if operator == "Softmax":
            shape = shape[:-1]
        return [("float64" if operator == "Log" else "float32", shape)]
