format: 1
op: qr
summary: Orthonormal columns Q and an upper triangular R with x = Q @ R.
draw:
  matrix-batch: {gives: [m, n, batch, structure]}
  mode: {choice: [reduced, complete]}
  matrix-scale: {gives: [far]}
  matrix-flaw: {gives: [flaw]}
  x:
    tensor: [float, complex]
    mostly: [float32, float64, complex]
    shape: "[*batch, m, n]"
    into: flawed(at_scale(far, patterned, x, structure), flaw)
require:
  - prod(batch) * max(m, n) ** 2 <= 17_000
accuracy: {property: check_qr}
gradient:
  when: independent_columns(x)
  phases: [0, 1]
  arbitrary: '[mode == "complete" and np.arange(x.shape[-2]) >= x.shape[-1], False]'
large: {short: [m, n]}   # the work is cubic in them
bindings:
  torch: torch.linalg.qr(x, mode)
  tensorflow: tf.linalg.qr(x, full_matrices=mode == "complete")
  onnx: {absent: ONNX has no factorisations.}
  keras: ops.qr(x, mode)
  jax: jnp.linalg.qr(x, mode)
invalid:
  not-a-matrix: {takes: [x]}
