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
  onnx:
    - when: opset < 7 and x.shape != y.shape
      absent: NumPy's broadcasting came with opset 7.
    - Pow(x, y)
  keras: ops.power(x, y)
  jax: jnp.power(x, y)
invalid:
  no-broadcast:
    when: x.ndim > 0 and x.shape[-1] > 1
    set: {y: "resized(y, x.shape[-1] + 1)"}
    rejected_by: all
    early: all
