"""The checked options of one call of `assert_conforms`."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from opconform.arguments.limits import require_cases_within, require_within
from opconform.errors import UsageError, unknown
from opconform.kernels.domain import Shapes, Where, domain_of, required_tensors
from opconform.kernels.fusion import Fusion
from opconform.kernels.interface import interface_of, parameters_of
from opconform.kernels.schedule import Schedule
from opconform.kernels.subjects import KernelOp
from opconform.kernels.tensors import Tensors, as_ours, tensors_of
from opconform.model.dtypes import expand
from opconform.model.target import Target
from opconform.presentations.strided import Strided
from opconform.spec.spec import Spec
from opconform.subjects.catalogue import built_in

CHECKS = ("values", "gradients", "jvp", "second", "invalid")
_USUAL_DTYPES = ("float32", "float16", "bfloat16")


@dataclass(frozen=True, kw_only=True)
class Request:
    """What to check.

    Attributes:
        function: The kernel, with any fixed arguments that are its own and not the op's.
        words: The kernel, the op and each option, as the user would write them.
    """

    name: str
    function: Callable[..., Any]
    op: KernelOp
    tensors: Tensors
    device: str
    target: Target
    dtypes: Sequence[str]
    named_dtypes: bool
    checks: Sequence[str]
    schedule: Schedule
    cases: int | None
    only: str | None
    words: Sequence[str]

    def indices(self, check: str, dtype: str, slots: int) -> Iterable[int]:
        """The cases to run. Fewer than there are slots are spread over them all."""
        if self.only:
            number = self.only.removeprefix(f"{check}-{dtype}-")
            return [int(number)] if number.isdecimal() else []
        count = self.cases or slots
        return range(count) if count >= slots else (n * slots // count for n in range(count))

    def line(self, case: str) -> str:
        """The line of Python that runs one case again."""
        return f"    opconform.assert_conforms({', '.join(self.words)}, only={case!r})"


def spec_named(op: str) -> Spec:
    """The spec of an op, by our name or a native one."""
    spec = built_in().spec(built_in().select_one(op))
    assert spec is not None
    return spec


def target_for(framework: str, device: str) -> Target:
    facts = {"backend": framework, "device": device, "eager": True, "inference": ""}
    return Target(framework, facts | {"derives": True}, takes=(Strided.tag,))


def name_of(op: KernelOp) -> str:
    """What a message calls an op or a fusion."""
    return _name(op.fusion.function, op.name) if op.fusion else op.name


def request_of(
    kernel: Callable[..., Any],
    op: str | Callable[..., Any],
    *,
    framework: str,
    dtypes: Iterable[Any] | None,
    fixed: Mapping[str, Any] | None,
    shapes: Shapes | None,
    where: Where,
    device: str,
    checks: Iterable[str],
    cases: int | None,
    seed: int,
    timeout: float,
    only: str | None,
) -> Request:
    """Check the options of `assert_conforms`. Raises `UsageError` if one is not usable."""
    if not callable(kernel):
        raise UsageError(f"the kernel must be callable, and is {type(kernel).__name__}")
    if not (timeout > 0 and (cases is None or cases > 0)):
        raise UsageError("cases and timeout must be above 0")
    require_cases_within(cases)
    if only is not None and not re.fullmatch(r"\w+-\w+-\d{1,8}", str(only)):
        raise UsageError(f"only takes a case's name, such as 'values-float32-7', and not {only!r}")
    require_within(fixed or {})
    framework, device = framework.strip().lower(), str(device).lower()
    tensors, target = tensors_of(framework), target_for(framework, device)
    function, subject = _bound(kernel, op, framework, fixed or {}, shapes or {}, where)
    chosen, wanted = _dtypes(subject.domain.whole, dtypes, framework), _checks(checks, framework)
    options = {
        "framework": framework,
        "dtypes": None if dtypes is None else chosen,
        "fixed": fixed,
        "shapes": shapes,
        "where": where,
        "device": None if device == "cpu" else device,
        "checks": [check for check in wanted if check != "values"],
        "seed": seed,
    }
    written = (f"{n}={_name(x, n) if callable(x) else repr(x)}" for n, x in options.items() if x)
    name = _name(kernel, "kernel")
    return Request(
        name=name,
        function=function,
        op=subject,
        tensors=tensors,
        device=device,
        target=target,
        dtypes=chosen,
        named_dtypes=dtypes is not None,
        checks=wanted,
        schedule=Schedule(
            subject.domain, partial(subject.expect, target=target), chosen, framework, seed
        ),
        cases=cases,
        only=only,
        words=[name, _name(op, "fusion") if callable(op) else repr(op), *written],
    )


def _bound(
    kernel: Callable[..., Any],
    op: str | Callable[..., Any],
    framework: str,
    fixed: Mapping[str, Any],
    shapes: Shapes,
    where: Where,
) -> tuple[Callable[..., Any], KernelOp]:
    """The kernel with its own fixed arguments, such as a block size, and the op that it is for."""
    parameters = parameters_of(kernel)
    named = op if callable(op) else spec_named(op)
    known = named.arguments if isinstance(named, Spec) else parameters_of(named)
    own = {name: x for name, x in fixed.items() if name in parameters and name not in known}
    of_a_partial = {name: x for name, x in getattr(kernel, "keywords", {}).items() if name in known}
    stated = {name: as_ours(x) for name, x in {**of_a_partial, **fixed}.items() if name not in own}
    if isinstance(named, Spec):
        fusion, spec = None, named
        required = required_tensors(spec)
    else:
        fusion = Fusion(named)
        spec = fusion.spec(shapes, stated)
        required = list(spec.tensors)
    # Not read from the partial, which hides the signature of a module's `forward`.
    interface = interface_of(kernel, own, spec.op, spec.arguments, required)
    subject = KernelOp(domain_of(spec, interface, stated, shapes, where), framework, fusion)
    return partial(kernel, **own) if own else kernel, subject


def _name(function: object, otherwise: str) -> str:
    name = getattr(function, "__name__", "")
    return name if name.isidentifier() else otherwise


def _dtypes(spec: Spec, given: Iterable[Any] | None, framework: str) -> list[str]:
    if given is None:
        usual = _USUAL_DTYPES[:2] if framework == "numpy" else _USUAL_DTYPES
        otherwise = "int32" if "int32" in spec.dtypes else spec.dtypes[0]
        return [name for name in usual if name in spec.dtypes] or [otherwise]
    listed = given if isinstance(given, Iterable) and not isinstance(given, str) else [given]
    named = [str(x) if isinstance(x := as_ours(each), np.dtype) else str(each) for each in listed]
    for name in named:
        if not set(expand((name,))).intersection(spec.dtypes):
            raise UsageError(f"{spec.op} has no {name}, but {', '.join(spec.dtypes)}")
    if not named:
        raise UsageError("nothing was checked: dtypes is empty")
    return [name for name in expand(tuple(named)) if name in spec.dtypes]


def _checks(given: Iterable[str], framework: str) -> list[str]:
    named = [each.lower() for each in ([given] if isinstance(given, str) else given)]
    for name in set(named) - set(CHECKS):
        raise UsageError(f"for a kernel, {unknown('check', name, CHECKS)}")
    if framework == "numpy" and set(named) - {"values", "invalid"}:
        raise UsageError("NumPy takes no derivatives")
    return [name for name in CHECKS if name == "values" or name in named]
