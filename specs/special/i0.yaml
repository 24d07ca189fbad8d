format: 1
op: i0
summary: The modified Bessel function of the first kind and order zero of each element, times exp(-|x|) if scaled.
draw:
  x: {tensor: float, longest: 5000}
  scaled: {flag: false, weights: [3, 1]}
  alias: {flag: false, form: true, when: not scaled, else: false}
  from_scipy: {flag: false, form: true, when: not scaled, else: false}
accuracy:
  bound: 16 ulp (4 in half precision), for an exponential of an exact argument times a series.
gradient:
  when: not alias   # torch's derivatives.yaml declares modified_bessel_i0 non_differentiable
bindings:
  torch:
    - when: scaled
      call: torch.special.i0e(x)
    - when: alias   # torch.special.i0 is torch.i0, and this has a kernel of its own
      call: torch.special.modified_bessel_i0(x)
    - torch.i0(x)
  tensorflow:
    - when: scaled
      call: tf.math.bessel_i0e(x)
    - tf.math.bessel_i0(x)
  onnx: {absent: ONNX has no Bessel functions.}
  keras:
    - when: scaled
      absent: keras.ops has no scaled function.
    - ops.i0(x)
  jax:
    - when: scaled
      call: jax.scipy.special.i0e(x)
    - when: from_scipy
      call: jax.scipy.special.i0(x)
    - jnp.i0(x)
