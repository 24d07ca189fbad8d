format: 1
op: pow
summary: x raised to the power y.
draw:
  x: {tensor: numeric}
  y:
    tensor: x
    broadcast: x
    seldom: is_integer(y) and y < 0   # one negative exponent may fail the whole call
accuracy:
  - when: is_complex(x)
    bound: exp(y * log(x)) turns the absolute error of its exponent into a relative error.
  - ulp: 4 if is_half(x) else 16
    reason: OpenCL's full profile, https://registry.khronos.org/OpenCL/specs/3.0-unified/html/OpenCL_Env.html
bindings:
  torch: torch.pow(x, y)
  tensorflow: tf.math.pow(x, y)
  onnx: Pow(x, y)
