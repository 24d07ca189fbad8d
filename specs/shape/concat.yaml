format: 1
op: concat
summary: Join tensors along an existing axis.
draw:
  outline: {shape: [1, 5]}
  axis: {axis: outline}
  count: {int: [1, 5]}
  lengths: {sizes: [0, 65], length: count}
  arrays:
    tensor: any
    count: count
    shape: outline if i == 0 else replaced(outline, axis, lengths[i])
require:
  - sum(array.size for array in arrays) <= 200_000
accuracy: exact
bindings:
  torch: torch.cat(arrays, axis)
  tensorflow: tf.concat(arrays, axis)
  onnx: Concat(*arrays, axis=axis)
