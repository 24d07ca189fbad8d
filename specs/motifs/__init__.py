"""What the variations of motifs need to know of ops. The motifs are the YAML files beside this.

A call is written as in a motif, on a value ``v`` of the graph and a new input ``y`` of its shape.
"""

# Ops that take the same operands, and that one pattern is often meant to tell apart. A variation
# puts in an op's place each of the `MOST_KIN` that follow it, round the end of its group.
KIN = (
    ("add", "subtract", "multiply", "divide"),
    ("maximum", "minimum", "add"),
    ("mean", "sum", "max", "min", "prod"),
    ("argmax", "argmin"),
    ("cumulative_sum", "cumulative_prod"),
    ("sqrt", "rsqrt", "reciprocal", "square", "abs", "negative"),
    ("exp", "log", "tanh", "sigmoid", "softplus"),
    ("relu", "relu6", "leaky_relu", "elu"),
    ("floor", "ceil", "round"),
    ("softmax", "log_softmax"),
    ("greater", "greater_equal", "less", "less_equal", "equal"),
    ("logical_and", "logical_or", "logical_xor"),
    ("bitwise_and", "bitwise_or", "bitwise_xor"),
    ("bitwise_left_shift", "bitwise_right_shift"),
    ("remainder", "fmod"),
    ("floor_divide", "trunc_divide"),
    ("max_pool2d", "avg_pool2d"),
)
MOST_KIN = 2

# A pattern may take the operands of these in one order only.
COMMUTATIVE = ("add", "multiply", "maximum", "minimum")

# What a graph of integers calls in place of an op, so as to stay in its dtype.
FOR_INTEGERS = {"divide": "trunc_divide"}

# By dialect, the ops whose last operand is written as a number if it is a constant scalar. Many of
# Inductor's patterns match `x / 2.0`, and not a division by a tensor.
TAKE_NUMBERS = {
    "torch": (
        *("add", "subtract", "multiply", "divide", "trunc_divide", "floor_divide", "pow"),
        *("remainder", "fmod", "equal", "greater", "greater_equal", "less", "less_equal"),
    )
}

# Steps that change nothing. Another pass removes them, while a pattern may be holding on to them.
NO_OPS = ("astype(v, to=v.dtype)", "reshape(v, shape=v.shape)", "multiply(v, 1)")
# Many patterns leave alone a node whose result the graph returns, and some fuse an activation.
FOLLOWERS = ("abs(v)", "relu(v)", "add(v, y)")
# A pattern that removes a value, or changes a constant in place, has to look for other readers.
CONSUMER = "multiply(v, y)"
