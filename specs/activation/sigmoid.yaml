format: 1
op: sigmoid
summary: The logistic function 1 / (1 + exp(-x)) of each element.
draw:
  x: {tensor: [float, complex]}
accuracy:
  - when: is_complex(x)
    bound: A complex exponential and quotient, and the cancellation of 1 + exp(-x) near the poles.
  - ulp: 10 if is_half(x) else 34
    reason: WebNN's conformance tests, https://github.com/web-platform-tests/wpt/tree/master/webnn
scale: unit
gradient:
  period: np.pi if x.dtype.kind == "c" else np.inf
bindings:
  torch: torch.sigmoid(x)
  tensorflow: tf.math.sigmoid(x)
  onnx: Sigmoid(x)
  keras: ops.sigmoid(x)
  jax: jax.nn.sigmoid(x)
  caffe2: Sigmoid(x)
