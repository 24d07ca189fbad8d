# A form: a framework's other layout, such as channels last in torch's memory and channels first in Keras.
takes: []
gives: [other_layout]
draw:
  other_layout: {flag: false, weights: [2, 1], form: true}
