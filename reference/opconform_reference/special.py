"""Special functions. SciPy refuses ``longdouble``, so they are computed in float64."""

import numpy as np
import scipy.special

from opconform_reference.answer import Array


def erf(x: Array) -> Array:
    return np.asarray(scipy.special.erf(x.astype(np.float64)))
