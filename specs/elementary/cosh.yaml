format: 1
op: cosh
summary: The hyperbolic cosine of each element.
draw:
  x: {tensor: [float, complex]}
accuracy:
  - when: is_complex(x)
    ulp: 9
    reason: Each part is a circular function (4 ulp) times a hyperbolic one (4 ulp), rounded once.
  - ulp: 2 if is_half(x) else 4
    reason: OpenCL's full profile, https://registry.khronos.org/OpenCL/specs/3.0-unified/html/OpenCL_Env.html
gradient:
  period: np.pi if x.dtype.kind == "c" else np.inf
bindings:
  torch: torch.cosh(x)
  tensorflow: tf.math.cosh(x)
  onnx: Cosh(x)
  keras: ops.cosh(x)
  jax: jnp.cosh(x)
