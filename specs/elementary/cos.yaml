format: 1
op: cos
summary: The cosine of each element, in radians.
draw:
  x: {tensor: [float, complex]}
accuracy:
  - when: is_complex(x)
    ulp: 9
    reason: Each part is a circular function (4 ulp) times a hyperbolic one (4 ulp), rounded once.
  - ulp: 2 if is_half(x) else 4
    reason: OpenCL's full profile, https://registry.khronos.org/OpenCL/specs/3.0-unified/html/OpenCL_Env.html
gradient: {period: np.pi}
bindings:
  torch: torch.cos(x)
  tensorflow: tf.math.cos(x)
  onnx: Cos(x)
  keras: ops.cos(x)
  jax: jnp.cos(x)
