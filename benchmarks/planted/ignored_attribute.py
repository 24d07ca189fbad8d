"""An attribute is ignored, or is right only in its usual range."""

from planted.fault import Fault


def fixed(position, value):
    return lambda call: call.again({position: value})


def named(**values):
    return lambda call: call.again(**values)


def same_shape(wrong):
    """The fault, but only where it leaves the shape of the result right."""
    return lambda call: result if (result := wrong(call)).shape == call.result.shape else None


def first_for_all(position):
    def wrong(call):
        given = call.args[position]
        return call.again({position: [given[0]] * len(given)})

    return same_shape(wrong)


def unsigned(position):
    return same_shape(lambda call: call.again({position: abs(call.args[position])}))


FAULTS = [
    Fault("round", "round", lambda call: call.again(decimals=max(call.kwargs["decimals"], 0))),
    Fault("logit", "logit", fixed(1, None)),
    Fault("nan_to_num", "nan_to_num", fixed(3, None)),
    Fault("isclose", "isclose", fixed(4, False)),
    Fault("gelu", "F.gelu", named(approximate="none")),
    Fault("softplus", "F.softplus", fixed(2, 20)),
    Fault("std", "std", lambda call: call.again(correction=min(call.kwargs["correction"], 1))),
    Fault("rot90", "rot90", unsigned(1)),
    Fault("diagonal", "diagonal", unsigned(1)),
    Fault("put_along_axis", "scatter_reduce", named(include_self=False)),
    Fault("histogram", "histogram", named(weight=None)),
    Fault("solve_triangular", "linalg.solve_triangular", named(unitriangular=False)),
    Fault("eigh", "linalg.eigh", fixed(1, "L")),
    Fault("irfft", "fft.irfft", lambda call: call.args[3] and call.again({3: "ortho"})),
    Fault("conv3d", "F.conv3d", first_for_all(5)),
    Fault("avg_pool1d", "F.avg_pool1d", fixed(5, True)),
    Fault("group_norm", "F.group_norm", fixed(4, 1e-5)),
    Fault("grid_sample", "F.grid_sample", fixed(4, False)),
    Fault("cross_entropy", "F.cross_entropy", named(label_smoothing=0.0)),
    Fault("nll_loss", "F.nll_loss", fixed(2, None)),
]
