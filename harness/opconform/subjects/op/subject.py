"""An op as a `Subject`: its spec draws the cases, and its reference says what is right."""

import json
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from typing import Any

from opconform.arguments.fitting import with_defaults
from opconform.backends.calls import Lowered, make_call
from opconform.generate.cases import draw_case, redraw
from opconform.generate.strata import cycle_of, reach_at
from opconform.model.case import Case
from opconform.model.dtypes import DTYPES, NAMES
from opconform.model.finding import Finding
from opconform.model.observation import Refused
from opconform.model.target import Target
from opconform.model.vocabulary import Reach
from opconform.oracle.expectation import Expectation
from opconform.spec.code import digest
from opconform.spec.definitions import reached_code
from opconform.spec.expression import scope_for
from opconform.spec.spec import Spec
from opconform.spec.template import Template
from opconform.subjects.op.choices import choice_tags, choices_without, longer_cases, simpler_cases
from opconform.subjects.op.determined import determined
from opconform.subjects.op.pointwise import is_pointwise
from opconform.subjects.op.reference import expectation_of
from opconform.subjects.subject import Inferable
from opconform_reference.answer import Array

_NOT_FOR_RESULTS = ("summary", "docs", "reason", "format", "conventions", "gradient", "large")
_ELEMENTS_OF_AN_EVALUATION = 2**14  # a case that needs more spends its budget of shrinking sooner


class Op(Inferable):
    """The subject of one spec."""

    def __init__(self, spec: Spec) -> None:
        self.spec, self.name, self.dtypes = spec, spec.op, cycle_of(spec)
        self.summary, self.rules = str(spec.file.summary), spec.file.invalid
        self.slow, self.variadic = spec.file.slow, spec.file.variadic
        self.signed_zeros = bool(spec.file.signed_zeros)
        self.elementwise = any(rule.ulp for rule in spec.file.accuracy)

    def draw(self, seed: int, index: int) -> Case:
        return draw_case(self.spec, seed, index)

    def expect(self, case: Case, target: Target) -> Expectation:
        return expectation_of(self.spec, case, target)

    def lower(self, case: Case, target: Target) -> Lowered | Refused:
        """The call, or a refusal. An invalid call goes through the valid one's binding."""
        found = self.binding(case, target)
        return found if isinstance(found, Refused) else make_call(found[0], case, target, found[1])

    def binding(
        self, case: Case, target: Target
    ) -> tuple[Template, list[tuple[str, int]]] | Refused:
        """The case's binding, and each result's dtype and rank if the target needs to know them."""
        template = self._template(case, target)
        if isinstance(template, str):
            return Refused(template)
        types, offered = [], target.facts.get("dtypes", ())
        if offered or (template.dialect.operators and target.facts.get("typed", True)):
            outputs = self.expect(case, target).outputs
            types = [(NAMES[each.dtype], each.answer.value.ndim) for each in outputs]
            tensors = [*case.operands.values(), *(each.answer.value for each in outputs)]
            if not (target.facts.get("empty", True) or all(each.size for each in tensors)):
                return Refused("it has no empty tensors")
        for dtype, _ in types if offered else ():
            if dtype not in offered and not _is_index(dtype, case):
                return Refused(f"it does not compute in {dtype}")
        return template, types

    def refusal(self, case: Case, target: Target) -> str | None:
        template = self._template(case, target)
        return template if isinstance(template, str) else None

    def settings(self, facts: Mapping[str, Any]) -> dict[str, Any]:
        """The op's opset: unless one is named, the newest in which the runtime has its kernels."""
        lagging = facts.get("lagging", {})
        used = {name for each in self.spec.templates.values() for name in each.provided}
        opsets = [lagging[name] for name in used & lagging.keys()]
        return {"opset": min(opsets)} if opsets else {}

    def reach(self, seed: int, index: int) -> Reach:
        return reach_at(self.spec, seed, index)

    def tags(self, case: Case) -> tuple[str, ...]:
        return choice_tags(case)

    def without(self, case: Case, tag: str) -> Case | None:
        return redraw(self.spec, case, choices=choices_without(case, tag))

    def simpler(self, case: Case) -> Iterator[Iterable[Case]]:
        return (simpler_cases(self.spec, case, key) for key in case.choices)

    def longer(self, case: Case) -> Iterator[Case]:
        return longer_cases(self.spec, case)

    def cost(self, case: Case) -> int:
        return 1 + case.size // _ELEMENTS_OF_AN_EVALUATION

    @property
    def pointwise(self) -> bool:
        return is_pointwise(self.spec)

    def free_operands(self, case: Case) -> dict[str, Array]:
        return self.spec.free_operands(case)

    def with_values(
        self, case: Case, operands: Mapping[str, Array], attempt: int = 0
    ) -> Case | None:
        return redraw(self.spec, case, operands=operands, attempt=attempt)

    def convention(self, finding: Finding) -> str:
        return next((c.reason for c in self.spec.file.conventions if c.covers(finding)), "")

    def fitted(self, case: Case) -> Case:
        return with_defaults(self.spec, case)

    def digest(self, dialect: str | None = None) -> str:
        if dialect is None:
            return self.spec.digest
        return _digest_in(self.spec, dialect)

    def place(self, *trail: str) -> str:
        return self.spec.source.place(trail)

    def determined(
        self, case: Case, target: Target, output: int, inferred: list[int | None] | None
    ) -> list[int | None] | None:
        return determined(self.spec, case, target, output, inferred)

    def states(self, inference: str) -> bool:
        return inference in self.spec.file.stated_types

    def stated_type(self, case: Case, target: Target) -> str | None:
        stated = self.spec.file.stated_types.get(target.inference)
        answer = stated and stated(scope_for(case, target))
        return None if answer is None else str(answer)

    def _template(self, case: Case, target: Target) -> Template | str:
        if case.dtype not in target.facts.get("dtypes", [case.dtype]):
            return f"it does not compute in {case.dtype}"
        if self.states(target.inference) and self.stated_type(case, target) is None:
            return "the case declares no such type"
        if sole := _sole_template(self.spec, target.dialect):
            return sole
        return self.spec.template(target.dialect, scope_for(case, target))


@lru_cache(256)  # many motifs ask for each
def _digest_in(spec: Spec, dialect: str) -> str:
    code = map(reached_code, (spec.reference, *spec.functions.values()))
    return digest(json.dumps(_acted_on(spec.source.data, dialect)), *code)


@lru_cache(64)
def _sole_template(spec: Spec, dialect: str) -> Template | str | None:
    """The binding of a dialect, if no condition chooses it."""
    return None if spec.file.bindings.get(dialect, ())[1:] else spec.template(dialect, {})


def _is_index(dtype: str, case: Case) -> bool:
    """Whether a result is a count or a position, and so small: an int64 that nobody asked for."""
    asked = any(value is DTYPES["int64"] for value in case.arguments.values())
    return dtype == "int64" and not asked


def _acted_on(data: dict[str, object], dialect: str) -> dict[str, object]:
    """A spec without what is only for readers or other checks, and without the other dialects."""
    spec = {key.lower(): x for key, x in data.items() if key.lower() not in _NOT_FOR_RESULTS}
    if isinstance(bindings := spec.get("bindings"), dict):
        own = [each for name, each in bindings.items() if name.lower() == dialect]
        spec["bindings"] = _without_reasons(own)
    if isinstance(differences := spec.get("differences"), list):
        stated = (_acted_on(each, dialect) for each in differences)
        spec["differences"] = [d for d in stated if str(d["dialect"]).lower() == dialect]
    return spec


def _without_reasons(binding: object) -> object:
    """A binding, or a list of them, without the words that say why a call is absent."""
    if isinstance(binding, list):
        return list(map(_without_reasons, binding))
    if isinstance(binding, dict):
        return {key.lower(): key.lower() == "absent" or x for key, x in binding.items()}
    return binding
