"""The base of the subjects whose calls are made of one op's own: its gradients, forms and sizes."""

import re
from abc import abstractmethod
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from functools import cache, cached_property
from pathlib import Path
from typing import Any, NamedTuple

from opconform_specs import limits

from opconform.backends.calls import Lowered, filled, plain_arguments
from opconform.errors import UsageError
from opconform.model.case import Case, is_tensor_list, operand_name
from opconform.model.observation import Refused
from opconform.model.presentation import DrawContext, form_of, formless
from opconform.model.randomness import RandomSource
from opconform.model.target import Target
from opconform.oracle.expectation import Expectation
from opconform.presentations.strided import Strided
from opconform.spec.code import digest
from opconform.spec.definitions import module_code
from opconform.spec.files import BUILT_IN
from opconform.spec.template import Template
from opconform.subjects.op.pointwise import is_pointwise
from opconform.subjects.op.subject import Op
from opconform.subjects.subject import Subject
from opconform_reference.answer import Array

# Gives a list of the tensors that a call has returned, whether that was one or several.
_AS_A_LIST = {
    "torch": "torch.utils._pytree.tree_flatten({})[0]",
    "tensorflow": "tf.nest.flatten({})",
    "jax": "jax.tree_util.tree_leaves({})",
    "keras": "keras.tree.flatten({})",
}


class Binding(NamedTuple):
    """An op's own call, to be written into a larger program.

    Attributes:
        tensors: The operands that it passes to the framework, each with its argument's name.
        statements: Those that make its lists of the operands.
    """

    template: Template
    tensors: dict[str, str]
    statements: list[str]

    @property
    def results(self) -> str:
        return _AS_A_LIST[self.template.dialect.name].format(self.template.source)


class Program(NamedTuple):
    """The lines of a call, of which the last gives its results.

    Attributes:
        inputs: Tensors that are fed besides the case's operands, or in their place.
        numbers: Python's numbers that stand for operands.
        written: The operands that it writes to on purpose.
    """

    lines: Sequence[str]
    inputs: Mapping[str, Array] = {}
    numbers: Mapping[str, Any] = {}
    written: Collection[str] = ()


class Derived(Subject):
    """A subject whose cases are an op's, each with a form. One with none is the op's own call."""

    def __init__(self, op: Op) -> None:
        self.op, self.spec, self.slow = op, op.spec, op.slow
        self.name, self.variadic = f"{self.check}.{op.name}", op.variadic

    @cached_property
    def pointwise(self) -> bool:
        return is_pointwise(self.spec)

    def own_call(self, case: Case, target: Target) -> Case:
        """The call of the op itself that a case amounts to."""
        return formless(case)

    def controls(self, case: Case, target: Target) -> list[Case]:
        """The op's own calls that have to pass before a failure is the form's."""
        return [self.own_call(case, target)]

    def settled(self, case: Case) -> Case | None:
        """A case that the op has drawn, made to fit its form. None if it cannot be."""
        return case

    def declines(self, case: Case, target: Target, message: str) -> bool:
        """Whether an exception says that the framework does not have the form."""
        return bool(form_of(case)) and any(re.search(each, message) for each in limits.NO_RULE)

    def label(self, case: Case) -> str:
        return self.op.name

    def tags(self, case: Case) -> tuple[str, ...]:
        return self.op.tags(case)

    def without(self, case: Case, tag: str) -> Case | None:
        changed = self.op.without(case, tag)
        return changed and self.settled(changed)

    def simpler(self, case: Case) -> Iterator[Iterable[Case]]:
        return (filter(None, map(self.settled, part)) for part in self.op.simpler(case))

    def longer(self, case: Case) -> Iterator[Case]:
        return filter(None, map(self.settled, self.op.longer(case)))

    def free_operands(self, case: Case) -> dict[str, Array]:
        return self.op.free_operands(case)

    def with_values(
        self, case: Case, operands: Mapping[str, Array], attempt: int = 0
    ) -> Case | None:
        changed = self.op.with_values(case, operands, attempt)
        return changed and self.settled(changed)

    def fitted(self, case: Case) -> Case:
        case = self.op.fitted(case)
        for each in case.presentations:
            if each.essential and each.refitted(case, {}) is None:
                raise UsageError(f"the arguments do not fit: {', '.join(each.in_words())}")
        return case

    def digest(self, dialect: str | None = None) -> str:
        stated = str([(key, str(part)) for key, part in self.spec.file.gradient.expressions()])
        settings = self.spec.file.gradient.model_dump_json(
            include={"fixed", "no_rule", "picks", "cone"}
        )
        return digest(self.op.digest(dialect), stated, settings, _digest_of(type(self).__module__))

    def place(self, *trail: str) -> str:
        return self.op.place(*trail)


class Programmed(Derived):
    """A derived subject whose calls are a few lines of Python round the op's binding."""

    @abstractmethod
    def program(self, case: Case, target: Target, binding: Binding) -> Program | str:
        """The program of a case, or the reason why the target has none."""

    @abstractmethod
    def expect_form(self, case: Case, target: Target) -> Expectation:
        """What is right for that program."""

    def expect(self, case: Case, target: Target) -> Expectation:
        return self.expect_form(case, target) if form_of(case) else self.op.expect(case, target)

    def lower(self, case: Case, target: Target) -> Lowered | Refused:
        if not form_of(case):
            return self.op.lower(case, target)
        if isinstance(found := self._written(case, target), str):
            return Refused(found)
        binding, program = found
        template, own = binding.template, self.own_call(case, target)
        tensors = {name: own.operands[name] for name in binding.tensors} | dict(program.inputs)
        tensors = {name: x for name, x in tensors.items() if name not in program.numbers}
        source, written = "\n".join(program.lines), template.in_place.union(program.written)
        whole = Template(
            template.dialect, template.place, source, template.provided, (*tensors,), {}, written
        )
        values = plain_arguments(template, own, target) | dict(program.numbers)
        return filled(whole, Case(case.dtype, tensors, own.presentations), values, ())

    def refusal(self, case: Case, target: Target) -> str | None:
        found = self._written(case, target) if form_of(case) else self.op.refusal(case, target)
        return found if isinstance(found, str) else None

    def binding(self, case: Case, target: Target) -> Binding | str:
        """The binding of the op's own call, or the reason why there is none."""
        if isinstance(found := self.op.binding(self.own_call(case, target), target), Refused):
            return found.message
        tensors, statements = dict[str, str](), []
        for name in found[0].arguments:
            if is_tensor_list(items := case.arguments[name]):
                names = [operand_name(name, i) for i in range(len(items))]
                tensors |= dict.fromkeys(names, name)
                statements.append(f"{name} = [{', '.join(names)}]")
            elif name in case.operands:
                tensors[name] = name
        return Binding(found[0], tensors, statements)

    def _written(self, case: Case, target: Target) -> tuple[Binding, Program] | str:
        if not target.facts.get("derives"):
            return f"a runtime of models has no {self.check}"
        if isinstance(binding := self.binding(case, target), str):
            return binding
        program = self.program(case, target, binding)
        return program if isinstance(program, str) else (binding, program)


def drawn_strides(case: Case, random: RandomSource) -> Strided | None:
    """A random layout in memory for some operands, if they can have another than the plain one."""
    context = DrawContext(random, {}, turn=Strided.tag, ordinary=True, needs_kernel=False)
    return Strided.draw(case, context)


@cache
def _digest_of(module: str) -> str:
    """A hash of the code that draws and judges a check's cases. No sample has all their kinds."""
    here = Path(__file__)
    files = [*sorted(here.with_name(module.split(".")[-2]).glob("*.py")), here]
    checks = here.parents[1] / "checks"
    files += [checks / "derived.py", checks / "gravity.py", BUILT_IN / "promotion.py"]
    return digest(*map(module_code, files))
