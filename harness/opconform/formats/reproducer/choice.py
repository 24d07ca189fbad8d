"""Chooses how a failure's call is written: plainly where that can be done, and as old as it can."""

from contextlib import suppress
from dataclasses import replace
from typing import cast

from opconform.backends.calls import Lowered
from opconform.checks.check import Check
from opconform.formats.reproducer.from_driver import from_driver
from opconform.formats.reproducer.in_onnx import in_onnx
from opconform.formats.reproducer.in_python import in_python
from opconform.formats.reproducer.program import NoPlainForm, Program, Request
from opconform.formats.reproducer.script import RESERVED
from opconform.model.observation import Deduced, Returned
from opconform.model.vocabulary import CheckName, Kind
from opconform.presentations.stretch import Stretch
from opconform.reduce.failure import Failure
from opconform.worker.recipes import Recipe
from opconform_reference.answer import Array

# ONNX Runtime guarantees nothing for an older one.
_OLDEST_OPSET = 7


def program_of(check: Check, failure: Failure, *, failing: bool) -> Program | None:
    """The program of a failure, or None if its case never reaches the framework.

    Only a case that is known to be ``failing`` now, and every time, is tried on older opsets.
    """
    own = check.lower(failure.case, invalid=failure.verdict.invalid)
    if not (isinstance(own, Lowered) and own.template):
        return None
    if large := own.call.large:
        recipes = {n: Recipe(x.array, large.recipes[n]) for n, x in own.call.inputs.items()}
        inputs = {n: x._replace(array=cast(Array, recipes[n])) for n, x in own.call.inputs.items()}
        own = own._replace(call=own.call._replace(inputs=inputs))
    if (how := Stretch.of(failure.case)) and "threads" not in check.worker.backend.settings:
        check = check.with_settings(threads=how.threads)
    with suppress(NoPlainForm):
        plain = _plain(check, failure, own)
        oldest = _at_the_oldest_opset(check, failure) if failing and not large else None
        return oldest or plain
    return from_driver(check, failure, own)


def _plain(check: Check, failure: Failure, own: Lowered) -> Program:
    verdict, backend, sequence = failure.verdict, check.worker.backend, failure.sequence
    # Lost support may be the refusal of the driver itself.
    if (sequence and sequence.before) or verdict.kind is Kind.SUPPORT_LOST:
        raise NoPlainForm
    if not RESERVED.isdisjoint([*own.call.inputs, *failure.case.arguments]):
        raise NoPlainForm
    real = verdict.executed and verdict.kind in (Kind.STATIC_SHAPE, Kind.STATIC_TYPE)
    outputs = verdict.expectation.outputs if verdict.expectation else ()
    dtypes = {x.dtype for x in own.call.inputs.values()} | {c.truth.dtype for c in verdict.claims}
    dtypes |= {x.dtype.name for x in verdict.outputs} | {x.dtype.name for x in outputs}
    request = Request(
        backend=backend,
        task=check.task,
        facts=check.target.facts,
        lowered=own,
        runs=real or not check.task.inference,
        has_bfloat16="bfloat16" in dtypes,
        has_empty_result=not (outputs and all(each.value.size for each in outputs)),
        bare=False,
    )
    if backend.dialect == "onnx":
        return in_onnx(request)
    program = in_python(request)
    one = len(verdict.claims or verdict.outputs) == 1 and not (verdict.invalid or sequence)
    one &= own.call.large is None  # which would be dear to ask
    if check.subject.check is CheckName.GRAPHS:  # whose ops, alone, have shown what they give
        return in_python(replace(request, bare=not program.call.splitlines()[-1].startswith("[")))
    if one and not (check.task.batching or backend.exports_to) and _gives_a_bare_tensor(check, own):
        return in_python(replace(request, bare=True))
    return program


def _gives_a_bare_tensor(check: Check, own: Lowered) -> bool:
    """Whether a call's one result is no list of one, which a worker refuses inside a list."""
    assert isinstance(own.call.program, str)
    assert own.template is not None
    source = own.template.source.splitlines()[-1]
    probe = own.call._replace(
        program=own.call.program.replace(f"return {source}", f"return [{source}]")
    )
    return isinstance(check.worker.run([probe], check.task)[0], Returned | Deduced)


def _at_the_oldest_opset(check: Check, failure: Failure) -> Program | None:
    """The program at the oldest opset that fails in the very same way, for old releases to load."""
    backend, verdict = check.worker.backend, failure.verdict
    if backend.dialect != "onnx" or "opset" in backend.settings or backend.driver == "plugin":
        return None
    if check.subject.check is CheckName.GRAPHS and not check.budget.quick:
        return None  # each try would run all its ops alone too
    for opset in range(_OLDEST_OPSET, check.target.facts["opset"]):
        older = check.with_settings(opset=opset)
        own = older.lower(failure.case, invalid=verdict.invalid)
        if isinstance(own, Lowered):
            then = older(failure.case)
            if then.fails_like(verdict) and then.detail == verdict.detail:
                with suppress(NoPlainForm):
                    return _plain(older, failure, own)
    return None
