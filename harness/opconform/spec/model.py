"""The pydantic model of a spec file, from which the JSON Schema for editors is made too."""

from functools import cached_property
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from opconform.errors import unknown
from opconform.model.case import Case
from opconform.model.finding import Finding
from opconform.model.target import Target
from opconform.model.vocabulary import Kind
from opconform.oracle.expected import Scale
from opconform.spec.dialects import DIALECTS
from opconform.spec.draws import Draw
from opconform.spec.expression import Expression, scope_for, scope_of
from opconform.spec.fields import Expr, Names, Section, complaint, listed, lowered, lowered_keys

MODELS = ("exact", "ulp", "bound", "property")


def _known_dialect(name: str) -> str:
    if name not in DIALECTS:
        raise complaint(unknown("dialect", name, DIALECTS))
    return name


Dialect = Annotated[
    str,
    BeforeValidator(lowered),
    AfterValidator(_known_dialect),
    Field(json_schema_extra={"enum": list(DIALECTS)}),
]


class Alternative(Section):
    """One of a list, of which the first that applies is used."""

    when: Expr | None = None

    def _exactly_one(self, keys: tuple[str, ...]) -> Self:
        if sum(getattr(self, key) is not None for key in keys) != 1:
            raise complaint(f"give exactly one of {', '.join(keys)}")
        return self


class Accuracy(Alternative):
    exact: str | None = None
    """Equal values. The text says why, and may be empty."""
    ulp: Expr | None = None
    """This many units in the last place."""
    bound: str | None = None
    """The error bound that the reference returns. The text says what it admits."""
    property: str | None = None
    """A function beside the reference that says how a result breaks the definition."""
    reason: str = ""
    """The standard or the error analysis from which the tolerance comes."""

    @classmethod
    def from_shorthand(cls, data: Any) -> Any:
        if isinstance(data, str) and data.lower() not in ("exact", "bound"):
            forms = ["exact", "bound", "{ulp: N}", "{property: FUNCTION}"]
            raise complaint(unknown("accuracy model", data, forms))
        return {data: ""} if isinstance(data, str) else data

    @model_validator(mode="after")
    def _one_model(self) -> Self:
        return self._exactly_one(MODELS)


class Binding(Alternative):
    call: Expr | None = None
    """The framework's own call."""
    absent: str | None = None
    """Why the framework cannot express the case."""

    @classmethod
    def from_shorthand(cls, data: Any) -> Any:
        return {"call": data} if isinstance(data, str) else data

    @model_validator(mode="after")
    def _call_or_absent(self) -> Self:
        return self._exactly_one(("call", "absent"))


class Difference(Section):
    """A behaviour that the framework documents, checked in place of the standard one."""

    dialect: Dialect
    when: Expr | None = None
    reason: str
    docs: str = Field(pattern=r"^https?://\S+$")
    returns: Expr | None = None
    """The dtype of the result, or a list of one per output."""
    options: dict[str, Expr] = Field(default_factory=dict)
    """Keyword-only arguments for the reference."""
    undefined: Expr | None = None
    """True for the elements that the framework documents as undefined."""
    also: Expr | None = None
    """Another right result, where `standard` is the reference's: that of a documented formula."""


Words = Annotated[
    tuple[Annotated[str, BeforeValidator(lowered)], ...],
    BeforeValidator(listed, json_schema_input_type=str | list[str]),
]


class Convention(Section):
    """Where a framework differs from the standard but has promised nothing. It ranks lowest."""

    frameworks: Words = Field(min_length=1)
    """Each stands for all its modes, as `tensorflow` does for `tensorflow:xla`."""
    kind: Annotated[Kind, BeforeValidator(lowered)]
    trigger: Words = ()
    """The tags that the finding's trigger has, among any others."""
    reason: str = Field(min_length=1)
    """What the framework's documentation says, and what it leaves open."""

    def covers(self, finding: Finding) -> bool:
        mode = finding.backend.partition("@")[0]
        named = mode in self.frameworks or mode.partition(":")[0] in self.frameworks
        tags = {tag.lower() for tag in finding.tags}
        return named and finding.kind is self.kind and tags.issuperset(self.trigger)


def _all_or_listed(value: Any) -> Any:
    return list(DIALECTS) if lowered(value) == "all" else listed(value)


Dialects = Annotated[
    tuple[Dialect, ...],
    BeforeValidator(
        _all_or_listed, json_schema_input_type=Literal["all"] | Dialect | list[Dialect]
    ),
]


class InvalidInput(Section):
    """A way to break one rule of a valid case."""

    changes: dict[str, Expr] = Field(alias="set", min_length=1)
    """The arguments to replace."""
    when: Expr | None = None
    """The valid cases that this turns into invalid ones."""
    rejected_by: Dialects = Field(min_length=1)
    """The dialects whose own contract forbids the input, or `all`."""
    early: Dialects = ()
    """Those of them that must reject it while they build a graph, if its shapes are known."""
    unless: Expr | None = None
    """Where that contract does not hold, as on a device that documents another behaviour."""

    @model_validator(mode="after")
    def _early_ones_reject(self) -> Self:
        stray = [name for name in self.early if name not in self.rejected_by]
        if stray and self.early != tuple(DIALECTS):
            raise complaint(f"{stray[0]!r} is under 'early', but not under 'rejected_by'", "early")
        return self

    def changes_for(self, case: Case) -> dict[str, Any] | None:
        scope = scope_of(case.arguments)
        if self.when and not self.when(scope):
            return None
        return {argument: value(scope) for argument, value in self.changes.items()}

    def holds_on(self, case: Case, target: Target) -> bool:
        if target.dialect not in self.rejected_by:
            return False
        return not (self.unless and self.unless(scope_for(case, target)))


def _ends_unconditionally(alternatives: tuple[Alternative, ...]) -> tuple[Alternative, ...]:
    if not alternatives or alternatives[-1].when is not None:
        raise complaint("the last alternative must have no 'when', so that one always applies")
    if any(alternative.when is None for alternative in alternatives[:-1]):
        raise complaint("only the last alternative may have no 'when'")
    return alternatives


Accuracies = Annotated[
    tuple[Accuracy, ...],
    BeforeValidator(listed, json_schema_input_type=str | Accuracy | list[str | Accuracy]),
    AfterValidator(_ends_unconditionally),
]
Bindings = Annotated[
    tuple[Binding, ...],
    BeforeValidator(listed, json_schema_input_type=str | Binding | list[str | Binding]),
    AfterValidator(_ends_unconditionally),
]
Conditions = Annotated[
    tuple[Expr, ...], BeforeValidator(listed, json_schema_input_type=str | list[str])
]


class Gradient(Section):
    """What differences of the reference cannot know of an op's derivatives."""

    absent: str | None = None
    """Why the op has no derivative, though it takes and gives floats."""
    fixed: Names = ()
    """The floating operands by which it is not differentiated."""
    no_rule: dict[Dialect, Names] = Field(default_factory=dict)
    """By dialect, the operands for which it has no rule, and does not raise."""
    period: Expr | None = None
    """The width of its period or its stairs, for each element. Steps stay far below it."""
    picks: bool = False
    """Its results are elements picked by their order, so any of several equal ones may be meant."""
    cone: bool = False
    """It is a root of a sum of powers, whose chain rule gives 0 times infinity at the tip."""
    gain: Expr | None = None
    """If it normalises, which leaves no exact zeros, the largest slope of what it normalises."""
    when: Expr | None = None
    """The cases that have a derivative, where rounding alone can lose it."""
    into: dict[str, Expr] = Field(default_factory=dict)
    """New values for operands, where the derivative has a narrower domain than the op."""
    hermitian: Expr | None = None
    """Whether the first operand is a Hermitian matrix, which may move only so as to stay one."""
    phases: Expr | None = None
    """The positions of the results that are unique only up to signs or phases."""
    arbitrary: Expr | None = None
    """For each result, true for the elements that have many right values, whatever their sign."""


class Large(Section):
    """How far the check of scale may go with an op."""

    short: Names = ()
    """The sizes that it leaves short, since the work grows too fast with them."""
    most: Annotated[int, Field(ge=1, le=2**25)] | None = None
    """The most elements on which the reference is run in full. By default 3 * 2^23 for an op
    that states its `terms`, and else 2^18."""


class SpecFile(Section):
    """One op: how to draw its cases, how exact it must be, and how each framework spells it."""

    format: Literal[1] = 1
    op: Annotated[str, BeforeValidator(lowered), Field(pattern=r"^[a-z][a-z0-9_]*$")]
    summary: str
    reference: str | None = None
    """FILE.py:FUNCTION or MODULE:FUNCTION. By default OP.py:OP, or else the built-in reference."""
    draw: dict[str, Draw] = Field(min_length=1)
    """Drawn in order; later entries may use earlier ones."""
    require: Conditions = ()
    """A case is drawn again until all of these hold."""
    terms: Expr | None = None
    """How many elements go into one of the result, if that can be many. Some further cases make
    this as large as the spec allows, with values whose sums are exact."""
    domain: Conditions = ()
    """What a user's arguments must satisfy, besides having the form of those that are drawn."""
    returns: Expr | None = None
    """The dtype of the result, or a list of one per output."""
    variadic: bool = False
    """The framework decides the number of outputs, so a wrong one is a finding."""
    accuracy: Accuracies
    signed_zeros: str | None = None
    """The standard that fixes the sign of each zero among the op's real results. Without one, a
    zero of either sign is right."""
    scale: Annotated[Scale | None, BeforeValidator(lowered)] = None
    """What a slight error in a small result is the rounding of: 1, the largest element of the
    result, or the element itself. By default `unit` for `ulp`, and `largest` for `bound`."""
    rounding: Expr | None = None
    """In a graph, the size to which its rounding is in proportion once an optimiser has regrouped
    it with its neighbours, if that is not the result's: for a sum, that of its terms."""
    gradient: Gradient = Gradient()
    large: Large = Large()
    bindings: Annotated[dict[Dialect, Bindings], BeforeValidator(lowered_keys)] = Field(
        min_length=1
    )
    differences: tuple[Difference, ...] = ()
    conventions: tuple[Convention, ...] = ()
    invalid: Annotated[dict[str, InvalidInput], BeforeValidator(lowered_keys)] = Field(
        default_factory=dict
    )
    """Inputs that frameworks must reject, by the name that triggers give them."""
    full_type: Expr | None = None
    """TensorFlow's full type of the result: None if none is declared, "" if it must be refused."""
    slow: Dialects = ()
    """The dialects that compile this op even in eager mode, and so take a share of its cases."""

    @cached_property
    def stated_types(self) -> dict[str, Expression]:
        """By the name of an inference that reports more than a dtype, the answer that it owes."""
        return {"full-types": self.full_type} if self.full_type else {}
