format: 1
op: resize
summary: Resample the height and width of (batch, channel, height, width) images, as ONNX's Resize defines it.
draw:
  batch: {size: [0, 9], usually: [1, 2]}
  channels: {size: [1, 33], usually: [1, 3]}
  image: {sizes: [1, 129], length: 2, usually: [1, 7]}
  x:
    tensor: any
    mostly: float
    shape: [batch, channels, "image[0]", "image[1]"]
  # No standard says how an interpolated integer is rounded.
  mode: {choice: [nearest, linear, linear, cubic, cubic], when: is_float(x), else: '"nearest"'}
  coordinates:
    choice: [half_pixel, half_pixel, half_pixel, half_pixel, asymmetric, asymmetric, align_corners,
             align_corners, pytorch_half_pixel, half_pixel_symmetric, tf_crop_and_resize]
  rounding:
    choice: [usual, usual, usual, usual, usual, round_prefer_floor, round_prefer_ceil, floor, ceil]
    when: mode == "nearest"
    else: '"usual"'
    trigger: true
  nearest:
    let: >-
      rounding if rounding != "usual" else
      "floor" if coordinates == "asymmetric" else "round_prefer_ceil"
  cubic_a: {choice: [-0.75, -0.5], when: mode == "cubic", else: -0.75}
  antialias:
    choice: [false, false, true]
    when: mode != "nearest" and coordinates != "tf_crop_and_resize"
    else: false
  # Filters in use exclude the pixels outside exactly when they antialias or are Catmull-Rom.
  other_edge: {choice: [false, false, false, true], when: mode == "cubic" or antialias, else: false}
  exclude_outside:
    let: (antialias or cubic_a == -0.5) != other_edge
  by_scale: {choice: [false, false, true], trigger: true}
  quarters: {ints: [1, 12], length: 2, simplest: 8, when: by_scale}
  scales:
    let: quarters and [n / 4 for n in quarters]
  sizes: {sizes: [1, 129], length: 2, usually: [1, 9], when: not by_scale}
  margins: {ints: [0, 3], length: 4, when: coordinates == "tf_crop_and_resize"}
  roi:
    let: margins and [n / 8 for n in margins[:2]] + [1 - n / 8 for n in margins[2:]]
require:   # the result has pixels
  - >-
    sizes or all(n * s * (roi[i + 2] - roi[i] if roi else 1) >= 1
                 for i, (n, s) in enumerate(zip(image, scales)))
accuracy:
  - when: mode == "nearest"
    exact: Either neighbour is right where rounding can move a position across a tie.
  - bound: Four roundings of each position, the rounding of each weight, and that of their sums.
bindings:
  torch:
    - when: >-
        mode == "nearest"
        and (coordinates, nearest) in (("asymmetric", "floor"), ("half_pixel", "round_prefer_ceil"))
      call: >-
        F.interpolate(x, sizes, scales, "nearest" if coordinates == "asymmetric" else "nearest-exact")
    - when: >-
        mode != "nearest" and exclude_outside == antialias
        and (coordinates == "half_pixel" or (coordinates == "align_corners" and not antialias))
        and (mode == "linear" or cubic_a == (-0.5 if antialias else -0.75))
      call: >-
        F.interpolate(x, sizes, scales, "bi" + mode, align_corners=coordinates == "align_corners",
                      antialias=antialias)
    - absent: interpolate has no such combination of coordinates, rounding and filter.
  tensorflow:
    - when: sizes is None
      absent: tf.image.resize resizes to a size, not by a scale.
    - when: >-
        coordinates == "half_pixel" and nearest == "round_prefer_ceil"
        and exclude_outside == (antialias or mode == "cubic") and (mode != "cubic" or cubic_a == -0.5)
      call: >-
        tf.transpose(
          tf.image.resize(tf.transpose(x, [0, 2, 3, 1]), sizes,
                          mode if mode == "nearest" else "bi" + mode, antialias=antialias),
          [0, 3, 1, 2])
    - when: not eager and mode != "nearest" and sizes == list(x.shape[2:]) and x.dtype != "float32"
      absent: >-
        In a graph, the dtype of the result depends on whether the size is statically known to stay
        the same (https://www.tensorflow.org/api_docs/python/tf/compat/v1/image/resize).
    - when: >-
        (coordinates, nearest) in (("asymmetric", "floor"), ("align_corners", "round_prefer_ceil"))
        and not antialias and not exclude_outside and cubic_a == -0.75
      call: >-
        tf.transpose(
          tf.compat.v1.image.resize(tf.transpose(x, [0, 2, 3, 1]), sizes,
                                    mode if mode == "nearest" else "bi" + mode,
                                    align_corners=coordinates == "align_corners"),
          [0, 3, 1, 2])
    - absent: tf.image.resize has no such combination of coordinates, rounding and filter.
  onnx:
    - when: (antialias and opset < 18) or (coordinates == "half_pixel_symmetric" and opset < 19)
      absent: Resize got antialias in opset 18, and half_pixel_symmetric in 19.
    - >-
      Resize(x, roi and [0.0, 0.0, *roi[:2], 1.0, 1.0, *roi[2:]], scales and [1.0, 1.0, *scales],
             sizes and [*x.shape[:2], *sizes], mode=mode, coordinate_transformation_mode=coordinates,
             nearest_mode=nearest, cubic_coeff_a=cubic_a, exclude_outside=exclude_outside,
             antialias=antialias or None)
  keras:
    - when: >-
        sizes and coordinates == "half_pixel" and nearest == "round_prefer_ceil"
        and mode != "cubic" and exclude_outside == antialias
      call: >-
        ops.image.resize(x, tuple(sizes), mode if mode == "nearest" else "bi" + mode, antialias,
                         data_format="channels_first")
    - absent: resize samples at pixel centres, to a size, and does not say which cubic filter it uses.
  jax:
    - when: >-
        sizes and coordinates == "half_pixel" and nearest == "round_prefer_ceil"
        and exclude_outside == (antialias or mode == "cubic") and (mode != "cubic" or cubic_a == -0.5)
      call: jax.image.resize(x, (*x.shape[:2], *sizes), mode, antialias)
    - absent: jax.image.resize has no such combination of coordinates, rounding and filter.
differences:
  - dialect: tensorflow
    when: mode != "nearest" and coordinates != "half_pixel" and sizes != list(x.shape[2:])
    reason: Every method but nearest returns float32, unless the size stays the same.
    docs: https://www.tensorflow.org/api_docs/python/tf/compat/v1/image/resize
    returns: dtype("float32")
    options: {dtype: dtype("float32")}
  - dialect: tensorflow
    when: mode != "nearest" and coordinates == "half_pixel"
    reason: Every method but nearest returns float32.
    docs: https://www.tensorflow.org/api_docs/python/tf/image/resize
    returns: dtype("float32")
    options: {dtype: dtype("float32")}
invalid:
  negative-size:
    when: sizes
    set: {sizes: [-2, 3]}
    rejected_by: [torch, tensorflow, keras]
    early: all
