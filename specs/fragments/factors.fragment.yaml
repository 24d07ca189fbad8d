# x, whose product mostly fits its dtype: the more floats there are, the nearer they are to 1 or -1,
# and integers are cut down to that once those after them have used up the bits. With a swing, the first
# two are large and the last two small, so that a partial product needs more range than float16 has.
# Even factors add no digits to a float, so only a product of odd ones shows a kernel that uses floats.
takes: []
gives: [x]
draw:
  swing: {flag: false, when: case_dtype == "float16", else: false, trigger: false}
  odd: {flag: false, when: case_dtype.kind in "iu", else: false, trigger: false}
  x:
    tensor: any
    mostly: float
    seldom: is_complex(x) & ~np.isfinite(x)
    into: >-
      np.where(np.cumsum(np.log2(np.maximum(abs((x | odd).ravel()[::-1] * 1.0), 1)))[::-1].reshape(x.shape)
               <= 8 * x.itemsize - 1, x | odd, np.sign(x | odd)) if is_integer(x)
      else x * np.repeat([512, 1, 1 / 512], [2, x.size - 4, 2]).reshape(x.shape)
           if swing and 4 <= x.size <= 64 and ((1 / 16 <= abs(x)) & (abs(x) <= 16)).all()
      else x if is_bool(x) or x.size <= 64
      else np.copysign(np.clip(abs(x.real), 1 - 32 / x.size, 1 + 32 / x.size), x.real)
           + 1j * np.clip(x.imag, -32 / x.size, 32 / x.size) if is_complex(x)
      else np.where(np.isinf(x) | (x == 0), x, np.copysign(np.clip(abs(x), 1 - 32 / x.size, 1 + 32 / x.size), x))
