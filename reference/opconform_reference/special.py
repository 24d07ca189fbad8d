"""Special functions."""

import numpy as np
import scipy.special

from opconform_reference.answer import Answer, Array
from opconform_reference.gamma import digamma, lgamma, polygamma, zeta
from opconform_reference.gaussian import erf, erfc, erfinv, log_ndtr, ndtr, ndtri
from opconform_reference.incomplete import betainc, gammainc, gammaincc
from opconform_reference.precision import accumulator, finite_size, float_format, ulp, widen
from opconform_reference.special_bounds import conditioned

__all__ = [
    "betainc", "digamma", "erf", "erfc", "erfinv", "gammainc", "gammaincc", "i0", "i1", "lgamma",
    "log_ndtr", "logit", "ndtr", "ndtri", "polygamma", "xlog1py", "xlogy", "zeta",
]  # fmt: skip


def i0(x: Array, scaled: bool = False) -> Answer:
    """The modified Bessel function of order zero, times exp(-|x|) if ``scaled``."""
    value = scipy.special.i0e(x.astype(np.float64))
    return conditioned(value if scaled else _grown(value, x), x.dtype)


def i1(x: Array, scaled: bool = False) -> Answer:
    """The modified Bessel function of order one, times exp(-|x|) if ``scaled``.

    Up to 8, the usual method multiplies x by a Chebyshev series that cancels more as x grows.
    """
    value = scipy.special.i1e(x.astype(np.float64))
    value = value if scaled else _grown(value, x)
    return conditioned(value, x.dtype, np.where(np.abs(x) <= 8, widen(x) * value, 0))


def _grown(scaled: Array, x: Array) -> Array:
    """A scaled Bessel function times exp(|x|), which overflows before the product does."""
    root = np.exp(np.abs(x.astype(np.float64)) / 2)
    return np.where(np.isinf(x), np.copysign(np.inf, scaled), scaled * root * root)


def logit(x: Array, eps: float | None = None) -> Answer:
    """log(p / (1 - p)), where p is x held ``eps`` away from 0 and 1.

    By torch's table of cases p is eps below eps, and 1 - eps above that. Where the limits cross and
    both hold, either is right. The logarithm may be off by 4 ulp. It turns the relative error of
    the odds, 2 ulp, into an absolute one. Rounding 1 - eps adds to that, though not to half
    precision, which would lose eps.
    """
    p = wide = widen(x)
    both = np.zeros(x.shape, bool)
    if eps is not None:
        low = wide.dtype.type(eps)
        both = (1 - low < wide) & (wide < low)
        p = np.select([wide < low, wide > 1 - low], [low, 1 - low], wide)
    value, working = np.log(p / (1 - p)), accumulator(x.dtype)
    error = 4 * ulp(finite_size(value), x.dtype) + 2 * float_format(x.dtype).eps
    error = error + np.where(p < wide, float_format(working).eps / (1 - p), 0)
    # A clamp holds nothing away from 1 if 1 - eps rounds to it.
    other = np.select([both, p.astype(working) == 1], [-value, np.inf], value)
    return Answer(value, error, also=(other,))


def xlogy(x: Array, y: Array, zero_beats_nan: bool = False) -> Answer:
    return _times_logarithm(x, y, np.log(widen(y)), zero_beats_nan)


def xlog1py(x: Array, y: Array, zero_beats_nan: bool = False) -> Answer:
    z = widen(y)
    if y.dtype.kind != "c":
        answer = _times_logarithm(x, y, np.log1p(z), zero_beats_nan)
        # The ulps that a subnormal logarithm may be off are many more of a larger product.
        coarse = (y != 0) & (np.abs(z) < float_format(y.dtype).smallest_normal)
        most = (2 if y.dtype.itemsize == 2 else 4) * bool(coarse.any())
        steps = (n * ulp(z, y.dtype) for n in range(-most, most + 1) if n)
        others = (np.where(coarse, widen(x) * (z + step), answer.value) for step in steps)
        return Answer(answer.value, also=tuple(others))
    # NumPy's complex log1p adds the 1 first. Subtracting -1 keeps the side of the branch cut.
    logarithm = np.array(np.log(z - complex(-1, 0)))
    near_zero = np.log1p(z.real * (2 + z.real) + z.imag**2) / 2
    logarithm.real = np.where(np.abs(z) < 0.5, near_zero, logarithm.real)
    return _times_logarithm(x, y, logarithm, zero_beats_nan)


def _times_logarithm(x: Array, y: Array, logarithm: Array, zero_beats_nan: bool) -> Answer:
    vanishes = (x == 0) & (zero_beats_nan | ~np.isnan(y))
    value = np.where(vanishes, 0, widen(x) * logarithm)
    if x.dtype.kind != "c":
        return Answer(value)
    # The array API leaves a complex product open once a part of it is not finite.
    return Answer(value, undefined=~(np.abs(value) < float_format(x.dtype).largest))
