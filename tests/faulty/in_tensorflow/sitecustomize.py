"""Takes the early check out of tf.roll, as in TensorFlow 1.8."""

import tensorflow as tf

real = tf.roll


def roll_with_no_shape_function(x, shift, axis):
    if tf.executing_eagerly():
        return real(x, shift, axis)
    result = real(*(tf.compat.v1.placeholder_with_default(each, None) for each in (x, shift, axis)))
    result.set_shape(x.shape)
    return result


tf.roll = roll_with_no_shape_function
