format: 1
op: resize
summary: Resample (batch, channel, ...) signals, images or volumes, as ONNX's Resize defines it.
draw:
  rank: {choice: [2, 1, 3], weights: [6, 1, 1], trigger: true}
  batch: {size: [0, 9], usually: [1, 2]}
  channels: {size: [1, 33], usually: [1, 3]}
  image: {sizes: [1, 129], length: rank, usually: [1, 7]}
  x:
    tensor: any
    mostly: float
    shape: "[batch, channels, *image]"
  filtered: {flag: false, weights: [1, 3], when: 'x.dtype in ("uint8", "int8")', else: false, trigger: true}
  mode:
    choice: [nearest, linear, cubic]
    weights: [1, 2, 2]
    when: is_float(x)
    else: '"linear" if filtered else "nearest"'
  coordinates:
    choice: [half_pixel, asymmetric, align_corners, pytorch_half_pixel, half_pixel_symmetric, tf_crop_and_resize]
    weights: [4, 2, 2, 1, 1, 1]
  rounding:
    choice: [usual, round_prefer_floor, round_prefer_ceil, floor, ceil]
    weights: [5, 1, 1, 1, 1]
    when: mode == "nearest"
    else: '"usual"'
    trigger: true
  nearest:
    let: >-
      rounding if rounding != "usual" else
      "floor" if coordinates == "asymmetric" else "round_prefer_ceil"
    default: >-
      "round_prefer_floor" if mode == "nearest" else
      "floor" if coordinates == "asymmetric" else "round_prefer_ceil"
  cubic_a: {choice: [-0.75, -0.5], when: mode == "cubic", else: -0.75}
  antialias:
    flag: false
    weights: [2, 1]
    when: mode != "nearest" and coordinates != "tf_crop_and_resize"
    else: false
  exclude_outside:
    flag: false
    when: mode == "cubic" or antialias
    else: false
  by_scale: {flag: false, weights: [2, 1], trigger: true}
  quarters: {ints: [1, 12], length: rank, simplest: 8, when: by_scale}
  scales:
    let: quarters and [n / 4 for n in quarters]
  sizes: {sizes: [1, 129], length: rank, usually: [1, 9], when: not by_scale}
  aspect:
    choice: [stretch, not_larger, not_smaller]
    weights: [8, 1, 1]
    when: sizes and rank > 1 and coordinates != "tf_crop_and_resize"
    else: '"stretch"'
  overhang: {flag: false, when: coordinates == "tf_crop_and_resize", else: false, trigger: true}
  margins: {ints: [-2 * overhang, 3], length: 2 * rank, when: coordinates == "tf_crop_and_resize"}
  roi:
    let: margins and [n / 8 for n in margins[:rank]] + [1 - n / 8 for n in margins[rank:]]
  extrapolation: {choice: [0.0, 10.0], when: overhang, else: 0.0, trigger: false}
  axes:
    choice: [all, channels_last, listed, negative]
    weights: [3, 1, 1, 1]
    form: true
  recomputed: {flag: false, weights: [4, 1], form: true, when: sizes, else: false}
  extents:   # the sizes of the result, before they are rounded down
    let: >-
      [n * s * (roi[a + rank] - roi[a] if roi else 1) for a, (n, s) in enumerate(zip(image, scales))]
      if scales else sizes if aspect == "stretch" else
      [n * (min if aspect == "not_larger" else max)(np.divide(sizes, image)) + 0.5 for n in image]
require:
  - batch * channels * prod(image) <= 50_000
  - min(extents) >= 1 and max(extents) <= 400
  - batch * channels * prod(extents) <= 50_000
  - aspect == "stretch" or all(abs(n - round(n)) > 1e-3 for n in extents)   # no size is a tie
domain:
  - scales is None or all(n * s >= 1 for n, s in zip(x.shape[2:], scales))
accuracy:
  - when: mode == "nearest"
    exact: Either neighbour is right where rounding can move a position across a tie.
  - bound: Four roundings of each position, the rounding of each weight, and that of their sums.
      No standard says how an 8-bit pixel is rounded, so each axis that mixes pixels may move it by 1,
      and by a quarter more for fixed-point weights, but in all by no more than 1 for each axis.
bindings:
  torch:
    - when: aspect != "stretch" or x.ndim != 4 and (mode == "cubic" or antialias)
      absent: interpolate does not keep the aspect ratio, and has the wider filters for images only.
    - when: >-
        mode == "nearest"
        and (coordinates, nearest) in (("asymmetric", "floor"), ("half_pixel", "round_prefer_ceil"))
      call: >-
        F.interpolate(x, sizes, scales, "nearest" if coordinates == "asymmetric" else "nearest-exact")
    - when: recomputed and mode == "linear" and coordinates == "half_pixel" and not antialias
      call: >-
        F.interpolate(x, None, [(size + 0.5) / n for size, n in zip(sizes, x.shape[2:])],
                      ["", "bi", "tri"][x.ndim - 3] + mode, recompute_scale_factor=True)
    - when: >-
        mode != "nearest" and exclude_outside == antialias
        and (coordinates == "half_pixel" or (coordinates == "align_corners" and not antialias))
        and (mode == "linear" or cubic_a == (-0.5 if antialias else -0.75))
      call: >-
        F.interpolate(x, sizes, scales, ["", "bi", "tri"][x.ndim - 3] + mode,
                      align_corners=coordinates == "align_corners", antialias=antialias)
    - absent: interpolate has no such combination of coordinates, rounding and filter.
  tensorflow:
    - when: sizes is None or x.ndim != 4 or aspect == "not_smaller"
      absent: tf.image.resize takes images and a size, which they do not exceed.
    - when: >-
        coordinates == "half_pixel" and nearest == "round_prefer_ceil"
        and exclude_outside == (antialias or mode == "cubic") and (mode != "cubic" or cubic_a == -0.5)
      call: >-
        tf.transpose(
          tf.image.resize(tf.transpose(x, [0, 2, 3, 1]), sizes,
                          mode if mode == "nearest" else "bi" + mode, aspect == "not_larger", antialias),
          [0, 3, 1, 2])
    - when: aspect != "stretch"
      absent: tf.compat.v1.image.resize does not say whether the given or the fitted size decides its dtype.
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
    - when: aspect != "stretch" or axes in ("listed", "negative") and opset >= 18
      call: >-
        Resize(
          x, roi, scales, sizes, axes=[a - x.ndim * (axes == "negative") for a in range(2, x.ndim)],
          mode=mode, coordinate_transformation_mode=coordinates, nearest_mode=nearest,
          cubic_coeff_a=cubic_a, exclude_outside=exclude_outside, antialias=antialias or None,
          extrapolation_value=extrapolation or None, keep_aspect_ratio_policy=aspect)
    - when: axes == "channels_last" and x.ndim == 4 and opset >= 13
      call: >-
        Transpose(Resize(
          Transpose(x, perm=[0, 2, 3, 1]), roi and [0.0, *roi[:2], 0.0, 1.0, *roi[2:], 1.0],
          scales and [1.0, *scales, 1.0], sizes and [x.shape[0], *sizes, x.shape[1]],
          mode=mode, coordinate_transformation_mode=coordinates, nearest_mode=nearest,
          cubic_coeff_a=cubic_a, exclude_outside=exclude_outside, antialias=antialias or None,
          extrapolation_value=extrapolation or None), perm=[0, 3, 1, 2])
    - >-   # before opset 13 an input is left out by making it empty
      Resize(
        x, [0.0, 0.0, *roi[:x.ndim - 2], 1.0, 1.0, *roi[x.ndim - 2:]] if roi else
        array([], "float32") if opset < 13 else None,
        [1.0, 1.0, *scales] if scales else array([], "float32") if opset < 13 else None,
        sizes and [*x.shape[:2], *sizes],
        mode=mode, coordinate_transformation_mode=coordinates, nearest_mode=nearest,
        cubic_coeff_a=cubic_a, exclude_outside=exclude_outside, antialias=antialias or None,
        extrapolation_value=extrapolation or None)
  keras:
    - when: >-
        sizes and coordinates == "half_pixel" and nearest == "round_prefer_ceil"
        and mode != "cubic" and exclude_outside == antialias and x.ndim == 4 and aspect == "stretch"
      call: >-
        ops.image.resize(x, tuple(sizes), mode if mode == "nearest" else "bi" + mode, antialias,
                         data_format="channels_first")
    - absent: resize samples at pixel centres, to a size, and does not say which cubic filter it uses.
  jax:
    - when: mode != "nearest" and not is_float(x)
      absent: It does not say what becomes of an integer image that is filtered.
    - when: >-
        sizes and aspect == "stretch" and coordinates == "half_pixel" and nearest == "round_prefer_ceil"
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
    set: {sizes: "replaced(sizes, 0, -2)"}
    rejected_by: [torch, tensorflow, keras]
    early: all
