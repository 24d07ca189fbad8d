"""The end of a reproducer of an inference: the test of the shape or the dtype that it gives."""

from opconform.formats.reproducer.assertion import Assertion
from opconform.formats.reproducer.program import Program
from opconform.model.vocabulary import Kind
from opconform.oracle.claims import misjudged
from opconform.oracle.verdict import Claim, Verdict


def on_inference(program: Program, verdict: Verdict) -> Assertion:
    """The test of what was inferred of the output that was wrong, or else of every output."""
    claims = dict(enumerate(verdict.claims))
    wrong = [i for i, c in claims.items() if misjudged(c.inferred, c.truth, c.least)][:1]
    lines = [] if wrong else ["right = True"]
    for position in wrong or claims:
        index = f"[{position}]" if program.listed is not False else ""
        first, test, message = _of_a_claim(program, verdict, claims[position], index)
        lines += [*first, f"right = {test}" if wrong else f"right &= {test}"]
    return Assertion(lines, "1", message)


def _of_a_claim(
    program: Program, verdict: Verdict, claim: Claim, index: str
) -> tuple[list[str], str, str]:
    """The statements that come first, the condition, and the message."""
    read, inferred, real = program.reading, f"inferred{index}", f"result{index}"
    shape = [f"shape = {read.inferred_shape.format(inferred)}"]
    dtype = [f"dtype = {read.inferred_dtype.format(inferred)}"]
    if verdict.kind is Kind.STATIC_SHAPE:
        truth = read.shape.format(real) if verdict.executed else str(tuple(claim.truth.shape or ()))
        message = f"inferred {{shape}}, and the result has {{{truth}}}"
        if read.fits:
            return shape, read.fits.format(inferred, truth), message
        same = f"len(shape) == len({truth}) and all(n in (None, m) for n, m in zip(shape, {truth}))"
        return shape, f"shape is None or {same}", message
    if verdict.kind is Kind.STATIC_TYPE:
        truth = (
            read.dtype.format(real) if verdict.executed else read.named.format(claim.truth.dtype)
        )
        shown = f"{{{truth}}}" if verdict.executed else claim.truth.dtype or "none"
        test = f"{'' if read.always_typed else 'dtype is None or '}dtype == {truth}"
        return dtype, test, f"inferred {{dtype}}, and the result has {shown}"
    # Of a finding that is fixed, what is inferred now is what has to stay.
    lost = misjudged(claim.inferred, claim.truth, claim.least)
    least = claim.least if lost else claim.inferred
    if least.shape is None or (claim.inferred.dtype is None and least.dtype is not None):
        test = "dtype is not None" if least.dtype else "dtype is None"
        return dtype, test, f"expected {least.dtype}, inferred {{dtype}}"
    known = [f"shape[{i}] == {n}" for i, n in enumerate(least.shape) if n is not None]
    if None not in least.shape:
        known = [f"list(shape) == {least.shape}"]
    test = " and ".join(["shape is not None", *known])
    return shape, test, f"the inputs determine {least.shape}, and it infers {{shape}}"
