format: 1
op: gelu
summary: x times the standard normal distribution function, or its approximation by tanh.
draw:
  x: {tensor: float, longest: 5000}
  approximate: {flag: false}
  contrib: {flag: false, weights: [3, 1], form: true}   # ONNX Runtime's own operators
accuracy:
  bound: That of the defining formula, in which 1 + erf or 1 + tanh cancels, so relative to x down to -6.
scale: unit
bindings:
  torch: F.gelu(x, approximate="tanh" if approximate else "none")
  tensorflow: tf.nn.gelu(x, approximate)
  onnx:
    - when: contrib and approximate and x.ndim and x.itemsize < 8   # its constants have a float32's digits
      call: FastGelu(x, domain="com.microsoft")
    - when: contrib and not approximate
      call: Gelu(x, domain="com.microsoft")
    - Gelu(x, approximate="tanh" if approximate else None)
  keras: ops.gelu(x, approximate)
  jax: jax.nn.gelu(x, approximate)
differences:
  - dialect: onnx
    when: approximate and x.dtype == "float64"
    reason: The operator's function body holds 2 / pi and 0.044715 in float32.
    docs: https://onnx.ai/onnx/operators/onnx__Gelu.html
    options: {constants: dtype("float32")}
  - dialect: onnx
    reason: The function body multiplies minus infinity by 0.
    docs: https://onnx.ai/onnx/operators/onnx__Gelu.html
    also: np.where(x == -np.inf, np.nan, standard)
conventions:   # a framework whose kernel gives NaN for plus infinity too is not listed
  - frameworks: [tensorflow, jax, litert]
    kind: value
    trigger: inf
    reason: The docs give a formula that is NaN at minus infinity, where the limit is 0.
