"""A file of motifs: its pydantic model, from which the JSON Schema is made too, and its loading."""

import keyword
import re
from dataclasses import dataclass
from typing import Annotated, Any, Literal, Self

from opconform_specs.passes import OPTIMISERS
from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from opconform.errors import SpecError, UsageError, unknown
from opconform.model.dtypes import DTYPES, expand
from opconform.spec.fields import Expr, Names, Section, complaint, lowered, lowered_keys
from opconform.spec.loader import validated
from opconform.spec.source import Source

KEY = "motifs"

# A # that a quotation mark follows may lie inside a string.
_COMMENT = re.compile(r"^\s*#.*|#[^\"']*$")


def _one_dtype(name: str) -> str:
    if name not in DTYPES:
        raise complaint(unknown("dtype", name, DTYPES))
    return name


def _optimiser(name: str) -> str:
    if name not in OPTIMISERS:
        raise complaint(unknown("optimiser", name, OPTIMISERS))
    return name


Optimiser = Annotated[
    str, AfterValidator(_optimiser), Field(json_schema_extra={"enum": list(OPTIMISERS)})
]


class Tensor(Section):
    """A tensor that a graph starts from. A bare list is its shape."""

    shape: Expr
    """A list of sizes. Each name in it is a size that is drawn."""
    dtype: Annotated[str, BeforeValidator(lowered), AfterValidator(_one_dtype)] = ""
    """By default that of the case, or the one that its op needs."""
    positive: bool = False
    """Draw no negative values, as for a variance."""

    @classmethod
    def from_shorthand(cls, data: Any) -> Any:
        return data if isinstance(data, dict) else {"shape": data}


Tensors = dict[
    str,
    Annotated[
        Tensor, BeforeValidator(lambda x: x, json_schema_input_type=Tensor | list[str | int] | str)
    ],
]


class MotifEntry(Section):
    """A small graph that optimisers rewrite, or the links of uniform chains."""

    summary: str
    passes: Annotated[dict[Optimiser, str], BeforeValidator(lowered_keys)] = Field(
        default_factory=dict
    )
    """By optimiser, the passes that match it. A slow mode spends most on its own motifs."""
    dtypes: Names = ("float",)
    inputs: Tensors = Field(default_factory=dict)
    """The tensors that are fed."""
    weights: Tensors = Field(default_factory=dict)
    """The tensors that are constants of the graph."""
    sizes: Names = ()
    """Sizes that are in no shape of an input or a weight."""
    graph: Names = ()
    """Lines of `NAME = OP(...)`, and last the outputs. A number for a tensor is a constant."""
    chain: Names = ()
    """In place of `graph`: calls on `v`, a few of which are applied to the first input in turn."""

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if bool(self.graph) == bool(self.chain):
            raise complaint("give exactly one of graph, chain")
        if self.chain and not self.inputs:
            raise complaint("a chain starts from its first input, so it needs one", "chain")
        names = [*self.inputs, *self.weights, *self.sizes]
        for name in names:
            if not name.isidentifier() or keyword.iskeyword(name) or name[0] == "_":
                raise complaint(f"{name!r} cannot be the name of a tensor or a size")
            if names.count(name) > 1:
                raise complaint(f"{name!r} is defined twice")
        try:
            if not expand(self.dtypes):
                raise UsageError("a motif needs at least one dtype")
        except UsageError as error:
            raise complaint(str(error), "dtypes") from None
        return self


class MotifFile(Section):
    """Motifs for `opconform run --check graphs`, by name."""

    format: Literal[1] = 1
    motifs: Annotated[dict[str, MotifEntry], BeforeValidator(lowered_keys)] = Field(min_length=1)


@dataclass(frozen=True, eq=False)
class MotifSpec:
    """One motif of a file."""

    source: Source
    name: str
    file: MotifEntry

    @property
    def acted_on(self) -> dict[str, Any]:
        """Its data, without what is only for readers."""
        own = lowered_keys(lowered_keys(lowered_keys(self.source.data)[KEY])[self.name])
        if self.file.graph:
            own["graph"] = _without_layout("\n".join(self.file.graph))
        return {key: value for key, value in own.items() if key not in ("summary", "passes")}

    def place(self, *trail: str) -> str:
        return self.source.place((KEY, self.name, *trail))

    def error(self, problem: str, *trail: str) -> SpecError:
        return SpecError(f"{self.place(*trail)}: {problem}")


def _without_layout(graph: str) -> str:
    """A graph's text without comments, blank lines and the spaces at the ends of lines."""
    stripped = (_COMMENT.sub("", line).strip() for line in graph.splitlines())
    lines = list(filter(None, stripped))
    # As YAML gives a block of several lines, and a single one.
    return "\n".join(lines) + ("\n" if lines[1:] else "")


def holds_motifs(source: Source) -> bool:
    return isinstance(source.data, dict) and KEY in map(str.lower, source.data)


def load_motifs(source: Source) -> list[MotifSpec]:
    """The motifs in a file. Raises `SpecError` with the line of the first problem."""
    found = [MotifSpec(source, *each) for each in validated(MotifFile, source).motifs.items()]
    for each in found:
        if not re.fullmatch(r"[a-z][a-z0-9_]*", each.name):
            raise each.error(
                f"the motif {each.name!r} must be named in a-z, digits and underscores"
            )
    return found
