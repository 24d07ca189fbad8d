"""Decides whether a finding that resembles a known one comes of the seed, or of a regression.

It runs the cases that the baseline was made from. If they fail only as the baseline says, the
backend has not changed, and the finding is the known defect seen from another side.
"""

from dataclasses import replace

from opconform.baseline.model import Baseline
from opconform.baseline.variants import Variants, rare
from opconform.compare.examiner import Examiner
from opconform.execution.sweep import sweep
from opconform.findings.tally import Counts, Tally
from opconform.generate.plan import GENERATOR, Selection
from opconform.vocabulary import Status


def mark_variants(
    baseline: Baseline, drawn: Selection | None, runner: Examiner, tally: Tally
) -> None:
    """Set ``known_as``. ``drawn`` is the selection, if this unit is the first of it."""
    spec, known = runner.spec, {entry.finding.id: entry.finding for entry in baseline.entries}
    control = baseline.control(tally.backend, spec.op)
    if control is None or (drawn and control == drawn.first_unit):
        return
    fixed = {each.finding.id for each in tally.evidence if each.finding.status is Status.FIXED}
    variants = Variants(known.values(), fixed)
    # A witness that fails in another way is a change by itself, and has no cases.
    originals = {
        position: original
        for position, each in enumerate(tally.evidence)
        if each.finding.id not in known and each.finding.cases
        if (original := variants.original_of(each.finding))
    }
    if not originals:
        return
    dtypes = {tally.evidence[position].finding.dtype for position in originals}
    again = Tally(tally.backend)
    indices = control.indices(spec) if control.generator == GENERATOR else []
    lanes = sweep(spec, control.seed, indices, {runner: again}, dtypes=dtypes)
    changed = {dtype for lane in lanes for dtype in lane.dtypes_failing_outside(known)}
    for position, original in originals.items():
        each = tally.evidence[position]
        dtype = each.finding.dtype
        controlled = again.by_dtype.get(dtype, Counts()).checks > 0
        if dtype not in changed if controlled else rare(each.finding, tally.by_dtype[dtype]):
            marked = replace(each.finding, known_as=original.id)
            tally.evidence[position] = replace(each, finding=marked)
