"""Holds what was inferred of an output against what is so. Reproducers copy these functions."""

from opconform.backends.worker.protocol import Inferred


def misjudged(inferred: Inferred, truth: Inferred, least: Inferred) -> str | None:
    """The kind of the mistake, if any. In ``least``, None stands for what need not be known."""
    if inferred.shape is not None and truth.shape is not None:
        wrong = any(n not in (None, size) for n, size in zip(inferred.shape, truth.shape))  # noqa: B905
        if wrong or len(inferred.shape) != len(truth.shape):
            return "static-shape"
    types = [(inferred.dtype, truth.dtype), (inferred.full_type, truth.full_type)]
    if any(None not in pair and pair[0] != pair[1] for pair in types):
        return "static-type"
    known = [*zip(inferred, least), *zip(inferred.shape or (), least.shape or ())]  # noqa: B905
    lost = any(part is None and needed is not None for part, needed in known)
    return "static-imprecise" if lost else None


def spell_inferred(inferred: Inferred) -> str:
    shape = "of unknown rank" if inferred.shape is None else tuple(inferred.shape)
    full_type = "" if inferred.full_type is None else f" as {inferred.full_type or 'no type'}"
    return f"{inferred.dtype or 'an unknown dtype'} {shape}{full_type}"
