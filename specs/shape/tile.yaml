format: 1
op: tile
summary: Repeat a tensor along each axis. The shorter of shape and repeats is extended with leading ones.
draw:
  x: {tensor: any}
  ragged: {choice: [false, false, false, true]}
  count: {int: [0, 4], when: ragged, else: x.ndim}
  repeats: {sizes: [0, 9], length: count, usually: [1, 3]}
require:
  - x.size * prod(repeats) <= 200_000
accuracy: exact
bindings:
  torch: torch.tile(x, repeats)
  tensorflow:
    - when: len(repeats) != x.ndim
      absent: tf.tile takes one multiple per axis.
    - tf.tile(x, repeats)
  onnx:
    - when: len(repeats) != x.ndim
      absent: Tile takes one repeat per axis.
    - Tile(x, repeats)
