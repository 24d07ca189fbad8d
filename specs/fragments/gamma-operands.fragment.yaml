# The shape a and the point x of an incomplete gamma function. For a large shape the result is 0 or 1
# unless x is within some standard deviations of a, so at times it is put there.
takes: []
gives: [a, x]
draw:
  a: {tensor: float, longest: 1100, seldom: a < 0}   # a negative argument gives only NaN
  near_mean: {flag: false, weights: [4, 1], trigger: false}
  deviations: {int: [-9, 9], when: near_mean}
  points: {shape: [0, 6], broadcast: a}
  x:
    tensor: a
    shape: a.shape if near_mean else points
    seldom: x < 0
    into: a * np.square(1 + deviations / 2 / np.sqrt(abs(array(a, float)) + 40)) if near_mean else x
