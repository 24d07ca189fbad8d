"""The values at which derivatives go wrong: exact zeros, ties, singular matrices and far scales.

Each function takes a drawn case, and gives new values for some of its operands.
"""

from collections.abc import Callable
from itertools import combinations

import numpy as np

from opconform.generate.values import PLAIN, fill
from opconform.model.randomness import RandomSource
from opconform.oracle.expected import flush
from opconform.subjects.gradient.differences import in_double
from opconform_reference.answer import Array
from opconform_reference.precision import float_format, is_float

Operands = dict[str, Array]
Twist = Callable[[Operands, RandomSource], Operands]

_ORDINARY = (PLAIN, PLAIN, "moderate", "halves", "only-zeros")
_EXTREME = ("wide", "wide", "wide", "tiny", "near-overflow", "near-one")
# Tried in turn on an element at which an op is not defined: positive, below 1, and above it.
INTO_A_DOMAIN = (abs, lambda x: x / (1 + x), lambda x: 1 + x)


def moved_where(outside: Array, operands: Operands, move: Callable[[Array], Array]) -> Operands:
    """The real operands, with those elements moved that reach a result which is ``outside``."""
    moved = {}
    for name, x in operands.items():
        if is_float(x.dtype):
            own = (1,) * (outside.ndim - x.ndim) + x.shape
            reached = outside.any(tuple(n for n, size in enumerate(own) if size == 1))
            moved[name] = np.where(reached.reshape(x.shape), _cast(move(in_double(x)), x), x)
    return moved


def usable(operands: Operands, random: RandomSource) -> Operands:
    """Ordinary values in place of those that are subnormal or not finite."""
    return {
        name: np.where(np.isfinite(x) & (flush(x) == x), x, _of_class(PLAIN, x, random))
        for name, x in operands.items()
    }


def zero_slice(operands: Operands, random: RandomSource) -> Operands:
    """Zeros in a row, a column or a plane of one operand."""
    name = _mostly_the_first(operands, random)
    x = operands[name].copy()
    if x.size:
        axes = random.shuffled(range(x.ndim))[: random.one_of((min(1, x.ndim - 1), x.ndim - 1))]
        if x.ndim > 1 and random.chance(0.6):
            axes = [x.ndim - random.one_of((1, 1, 2))]
        index = (random.between(0, n - 1) if i in axes else slice(n) for i, n in enumerate(x.shape))
        x[tuple(index)] = 0
    return {name: x}


def zero_operand(operands: Operands, random: RandomSource) -> Operands:
    """One operand of nothing but zeros, as a layer's weights or a padded sample may be."""
    name = _mostly_the_first(operands, random)
    return {name: np.zeros_like(operands[name])}


def repeated_slice(operands: Operands, random: RandomSource) -> Operands:
    """One operand, in which a row or a column repeats another."""
    name = _mostly_the_first(operands, random)
    x = operands[name].copy()
    if axes := [axis for axis, length in enumerate(x.shape) if length > 1 and x.size]:
        slices = np.moveaxis(x, random.one_of(axes[-2:] if random.chance(0.6) else axes), 0)
        one, other = random.shuffled(range(len(slices)))[:2]
        slices[one] = slices[other]
    return {name: x}


def equal_operands(operands: Operands, random: RandomSource) -> Operands:
    """Two operands with the same values, or now and then with opposite ones."""
    pairs = random.shuffled(list(combinations(operands, 2)))
    alike = [pair for pair in pairs if operands[pair[0]].shape == operands[pair[1]].shape]
    if not pairs or not all(x.size for x in operands.values()):
        return {}
    one, other = (alike if alike and random.chance(0.7) else pairs)[0]
    values = operands[one] if (one, other) in alike else operands[one].ravel()[:1]
    signs = {one: 1, other: -1 if random.chance(0.15) else 1}
    return {
        n: _cast(np.resize(sign * values, operands[n].shape), operands[n])
        for n, sign in signs.items()
    }


def far_scale(operands: Operands, random: RandomSource) -> Operands:
    """The operands at a scale at which a square, a cube or a row's product leaves the range."""
    first = next(iter(operands.values()))
    reach = min(float_format(x.dtype).max_exponent for x in operands.values())
    lengths = [n for n in (*first.shape, *first.shape, first.size) if 1 < n < 9]
    factors = random.one_of([2, 3, *lengths])
    # A product of so many factors leaves the range, and if it can be, one of fewer stays within.
    least = reach // factors + 2
    exponent = random.between(least, max(reach // (factors - 1) - 6, least))
    factor = 2.0 ** (exponent * random.one_of((1, -1, -1)))
    names = list(operands)[: 1 if random.chance(0.3) else None]
    return {name: _cast(in_double(operands[name]) * factor, operands[name]) for name in names}


def ordinary_mixture(operands: Operands, random: RandomSource) -> Operands:
    """Many everyday classes side by side, which is possible where elements do not meet."""
    return _mixture(operands, random, _ORDINARY, equal_operands)


def extreme_mixture(operands: Operands, random: RandomSource) -> Operands:
    """Many classes of very large and very small values side by side."""
    return _mixture(operands, random, _EXTREME, far_scale)


def _mixture(
    operands: Operands, random: RandomSource, classes: tuple[str, ...], twist: Twist
) -> Operands:
    twisted, found = operands | twist(operands, random), {}
    for name, x in operands.items():
        options = np.stack([_of_class(each, x, random) for each in classes])
        picks = (random.rng.random((1, *x.shape)) * len(classes)).astype(np.intp)
        # The twist takes the same places of all operands, counted along the last axis.
        together = np.arange(x.shape[-1]) % 4 == 1 if x.ndim else False
        found[name] = np.where(together, twisted[name], np.take_along_axis(options, picks, 0)[0])
    return found


def _mostly_the_first(operands: Operands, random: RandomSource) -> str:
    return next(iter(operands)) if random.chance(0.6) else random.one_of(list(operands))


def _of_class(name: str, like: Array, random: RandomSource) -> Array:
    return fill(random.rng, name, like.size, like.dtype).reshape(like.shape)


def _cast(values: Array, like: Array) -> Array:
    return np.asarray(values if like.dtype.kind == "c" else np.real(values)).astype(like.dtype)
