"""The walk of a recurrent layer over its steps and directions."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from opconform_reference.answer import Answer, Array
from opconform_reference.inexact import Function, Inexact
from opconform_reference.precision import accumulator, roundoff, widen

States = Sequence[Inexact]
# Gives the next states of a direction, from its projected input and its states.
Step = Callable[[int, Inexact, States], States]


@dataclass(frozen=True)
class Layer:
    """What every kind of cell shares: the weights, and the walk over steps and directions.

    `recurrent` explains the attributes. A ``side`` is the index of a direction in the weights.
    """

    x: Array
    weight: Array
    recurrence: Array
    bias: Array | None
    lengths: Array | None
    direction: str
    batch_first: bool
    gates: str

    def __post_init__(self) -> None:
        sides, rows = 1 + (self.direction == "bidirectional"), len(self.gates) * self.units
        if (
            self.weight.shape != (sides, rows, *self.x.shape[2:])
            or self.recurrence.shape != (sides, rows, self.units)
            or (self.bias is not None and self.bias.shape != (sides, 2 * rows))
        ):
            raise ValueError("the weights do not fit the input, the units or the directions")

    @property
    def units(self) -> int:
        return int(self.recurrence.shape[-1])

    def rows(self, gate: str) -> slice:
        """The rows of the weights that belong to a gate."""
        first = self.gates.index(gate) * self.units
        return slice(first, first + self.units)

    def recurred(self, side: int, h: Inexact, rows: slice) -> Inexact:
        """The hidden state's share of the gates in these ``rows``, with its bias."""
        return self._affine(h, self.recurrence[side, rows], side, 1, rows)

    def run(self, step: Step, initial: Sequence[Array | None], joined: bool) -> tuple[Answer, ...]:
        """The outputs and the last states, from applying ``step`` along each direction."""
        x = self._step_first(self.x)
        (steps, batch, _), sides = x.shape, len(self.weight)
        zeros = np.zeros((sides, batch, self.units), x.dtype)
        starts = [zeros if each is None else self._step_first(each) for each in initial]
        lengths = np.full(batch, steps) if self.lengths is None else self.lengths.reshape(batch)
        if any(each.shape != zeros.shape for each in starts) or not steps or any(lengths > steps):
            raise ValueError("the states or the lengths do not fit the input")
        live = (np.arange(steps)[:, None] < lengths)[..., None]
        outputs = Inexact.of(np.zeros((steps, *zeros.shape), x.dtype))
        lasts = [Inexact.of(each) for each in starts]
        for side in range(sides):
            given = self._projected(x, side)
            states: States = [each[side] for each in lasts]
            for t in range(steps)[:: -1 if side or self.direction == "reverse" else 1]:
                new = step(side, given[t], states)
                states = [a.where(live[t], b) for a, b in zip(new, states, strict=True)]
                outputs.value[t, side], outputs.error[t, side] = states[0].value, states[0].error
            for last, state in zip(lasts, states, strict=True):
                last.value[side], last.error[side] = state.value, state.error

        def laid_out(part: Array) -> Array:
            if joined:
                return self._step_first(
                    part.swapaxes(1, 2).reshape(steps, batch, sides * self.units)
                )
            return np.moveaxis(part, 2, 0) if self.batch_first else part

        def answer(found: Inexact, arranged: Function, idle: Array) -> Answer:
            # ONNX does not say what follows the end of a sequence, or ends one of no steps.
            # Its runtimes give zeros, and Keras holds the state.
            also = (arranged(np.where(idle, 0, found.value)),) if idle.any() else ()
            parts = (found.value, found.error, self._undefined(found))
            value, error, undefined = map(arranged, parts)
            return Answer(value, error, undefined, also)

        states_laid_out: Function = np.asarray if joined else self._step_first
        ends = (answer(each, states_laid_out, ~live[0]) for each in lasts)
        return answer(outputs, laid_out, ~live[:, None]), *ends

    def _step_first(self, tensor: Array) -> Array:
        return tensor.swapaxes(0, 1) if self.batch_first else tensor

    def _projected(self, x: Array, side: int) -> Inexact:
        """The input's share of each gate. An infinite term decides its sum, in any order."""
        pair = x, self.weight[side]
        if not any(np.isinf(each).any() for each in pair):
            return self._affine(Inexact.of(x), pair[1], side, 0, slice(None))
        inputs, weight = (np.where(np.isinf(each), np.zeros((), x.dtype), each) for each in pair)
        rest = self._affine(Inexact.of(inputs), weight, side, 0, slice(None))
        whole = widen(x) @ widen(pair[1]).T
        return replace(rest, value=rest.value + np.where(np.isfinite(whole), 0, whole))

    def _affine(self, x: Inexact, weight: Array, side: int, half: int, rows: slice) -> Inexact:
        terms = self.x.shape[2] + self.units + 2
        product = x.projected(weight, terms)
        if self.bias is None:
            return product
        bias = Inexact.of(self.bias[side].reshape(2, -1)[half, rows])
        slip = terms * roundoff(accumulator(x.dtype)) * bias.size
        return product + Inexact(bias.value, bias.error + slip, x.dtype)

    def _undefined(self, result: Inexact) -> Array:
        """True where a result is undefined: its bound is too wide, or its NaN is not certain.

        A NaN that was given spreads, unless it is a weight that a zero state lets one skip.
        """
        wide = ~(result.error < np.maximum(result.size, 1) / 2)
        weights = not np.isfinite(self.recurrence).all()
        return np.asarray(np.where(np.isnan(result.value), weights, wide))
