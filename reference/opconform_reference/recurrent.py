"""Recurrent layers, with the arguments of ONNX and a running bound on their error.

``x`` has the axes (step, batch, feature), and each state (direction, batch, unit). The results are
the outputs (step, direction, batch, unit) and the last states. ``batch_first`` moves the batch to
the front of each. ``gates`` is the order of the gates' rows in the weights. ``joined`` gives the
outputs the axes of ``x``, with one direction's units after the other's, and leaves the last states
direction first.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

import numpy as np
from scipy.special import expit

from opconform_reference.answer import Answer, Array
from opconform_reference.inexact import Function, Inexact, blend
from opconform_reference.unrolling import Layer, States

# Each with the defaults of its alpha and beta. All of them are monotonic.
_ACTIVATIONS: dict[str, tuple[Callable[..., Array], tuple[float, ...]]] = {
    "Sigmoid": (expit, ()),
    "Tanh": (np.tanh, ()),
    "Relu": (lambda x: np.maximum(x, 0), ()),
    "Softsign": (lambda x: x / (1 + np.abs(x)), ()),
    "Softplus": (lambda x: np.logaddexp(x, 0), ()),
    "LeakyRelu": (lambda a, x: np.where(x < 0, a * x, x), (0.01,)),
    "ThresholdedRelu": (lambda a, x: np.where(x < a, 0, x), (1.0,)),
    "Elu": (lambda a, x: np.where(x < 0, a * np.expm1(x), x), (1.0,)),
    "HardSigmoid": (lambda a, b, x: np.clip(a * x + b, 0, 1), (0.2, 0.5)),
    "Affine": (lambda a, b, x: a * x + b, (1.0, 0.0)),
    "ScaledTanh": (lambda a, b, x: a * np.tanh(b * x), (1.0, 1.0)),
}


def rnn(
    x: Array,
    weight: Array,
    recurrence: Array,
    bias: Array | None = None,
    lengths: Array | None = None,
    initial_h: Array | None = None,
    direction: str = "forward",
    batch_first: bool = False,
    activations: Sequence[str] | None = None,
    alphas: Sequence[float] | None = None,
    betas: Sequence[float] | None = None,
    clip: float | None = None,
    *,
    joined: bool = False,
) -> tuple[Answer, ...]:
    layer = Layer(x, weight, recurrence, bias, lengths, direction, batch_first, "h")
    functions = _functions(activations or ["Tanh"] * len(weight), alphas, betas)

    def step(side: int, given: Inexact, states: States) -> States:
        sums = given + layer.recurred(side, states[0], slice(None))
        return [sums.through(functions[side], clip)]

    return layer.run(step, [initial_h], joined)


def lstm(
    x: Array,
    weight: Array,
    recurrence: Array,
    bias: Array | None = None,
    lengths: Array | None = None,
    initial_h: Array | None = None,
    initial_c: Array | None = None,
    peephole: Array | None = None,
    direction: str = "forward",
    batch_first: bool = False,
    activations: Sequence[str] | None = None,
    alphas: Sequence[float] | None = None,
    betas: Sequence[float] | None = None,
    clip: float | None = None,
    coupled: bool = False,
    cell_clip: float | None = None,
    forget_bias: float = 0.0,
    *,
    gates: str = "iofc",
    joined: bool = False,
) -> tuple[Answer, ...]:
    """A long short-term memory layer.

    ``clip`` bounds the input of all three activations, and ``cell_clip`` the cell state itself.
    If ``coupled``, the input gate and the forget gate add up to one. ``forget_bias`` is added to
    the input of the forget gate.
    """
    layer = Layer(x, weight, recurrence, bias, lengths, direction, batch_first, gates)
    functions = _functions(activations or ["Sigmoid", "Tanh", "Tanh"] * len(weight), alphas, betas)
    if peephole is not None:
        # A NaN is as undefined as an infinity here: a cell state of zero lets one skip it.
        peephole = np.where(np.isnan(peephole), np.inf, peephole).astype(x.dtype)
        peephole = peephole.reshape(len(weight), 3, layer.units)
    offsets = np.zeros(4 * layer.units, x.dtype)
    offsets[layer.rows("f")] = forget_bias

    def step(side: int, given: Inexact, states: States, leading: str = "") -> States:
        (h, c), (f, g, squash) = states, functions[3 * side : 3 * side + 3]
        sums = given + layer.recurred(side, h, slice(None))
        if forget_bias:
            sums += Inexact.of(offsets)
        opened = sums.through(f, clip)

        def gate(name: str, cell: Inexact) -> Inexact:
            if peephole is None:
                return opened[:, layer.rows(name)]
            glimpse = Inexact.of(peephole[side, "iof".index(name)]) * cell
            return (sums[:, layer.rows(name)] + glimpse).through(f, clip)

        new = sums[:, layer.rows("c")].through(g, clip)
        if leading:
            c = blend(gate(leading, c), *((c, new) if leading == "f" else (new, c)))
        else:
            c = gate("f", c) * c + gate("i", c) * new
        if cell_clip is not None:
            c = c.through(np.positive, cell_clip)
        return gate("o", c) * c.through(squash, clip), c

    if not coupled:
        return layer.run(step, [initial_h, initial_c], joined)
    # ONNX does not say which of the two gates has weights that count.
    ways = (layer.run(partial(step, leading=name), [initial_h, initial_c], joined) for name in "if")
    return tuple(map(_either, *ways))


def gru(
    x: Array,
    weight: Array,
    recurrence: Array,
    bias: Array | None = None,
    lengths: Array | None = None,
    initial_h: Array | None = None,
    direction: str = "forward",
    batch_first: bool = False,
    linear_before_reset: bool = False,
    activations: Sequence[str] | None = None,
    alphas: Sequence[float] | None = None,
    betas: Sequence[float] | None = None,
    clip: float | None = None,
    *,
    gates: str = "zrh",
    joined: bool = False,
) -> tuple[Answer, ...]:
    layer = Layer(x, weight, recurrence, bias, lengths, direction, batch_first, gates)
    functions = _functions(activations or ["Sigmoid", "Tanh"] * len(weight), alphas, betas)

    def step(side: int, given: Inexact, states: States) -> States:
        [h], (f, g), rows = states, functions[2 * side : 2 * side + 2], layer.rows("h")
        recurred = layer.recurred(side, h, slice(None))
        opened = (given + recurred).through(f, clip)
        z, r = opened[:, layer.rows("z")], opened[:, layer.rows("r")]
        reset = r * recurred[:, rows] if linear_before_reset else layer.recurred(side, r * h, rows)
        new = (given[:, rows] + reset).through(g, clip)
        return [blend(z, h, new)]

    return layer.run(step, [initial_h], joined)


def _functions(
    names: Sequence[str], alphas: Sequence[float] | None, betas: Sequence[float] | None
) -> list[Function]:
    """The activations by name. Each that has an alpha or a beta takes the next one."""
    given: list[Iterator[float]] = [iter(alphas or ()), iter(betas or ())]
    return [
        partial(
            function,
            *(float(np.float32(next(*each))) for each in zip(given, defaults, strict=False)),
        )
        for function, defaults in map(_ACTIVATIONS.__getitem__, names)
    ]


def _either(one: Answer, other: Answer) -> Answer:
    assert one.error is not None
    assert other.error is not None
    assert one.undefined is not None
    error = np.maximum(one.error, other.error)
    return Answer(one.value, error, one.undefined | other.undefined, (*one.also, other.value))
