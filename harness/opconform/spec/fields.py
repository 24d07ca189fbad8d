"""The field types and the base class of the spec model."""

from collections.abc import Iterator
from typing import Annotated, Any

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    PlainValidator,
    ValidationInfo,
    WithJsonSchema,
    model_validator,
)
from pydantic_core import PydanticCustomError

from opconform.errors import unknown
from opconform.spec.expression import Expression, parse


def complaint(message: str, key: str = "") -> PydanticCustomError:
    """A validation error about ``key`` of the mapping under validation, or about all of it."""
    return PydanticCustomError("spec", "{message}", {"message": message, "key": key})


def listed(value: Any) -> Any:
    return value if isinstance(value, list) else [value]


def lowered(value: Any) -> Any:
    return value.lower() if isinstance(value, str) else value


def lowered_keys(data: Any) -> Any:
    if not isinstance(data, dict):
        return data
    mapping = {}
    for key, value in data.items():
        if key.lower() in mapping:
            raise complaint(f"repeated key {key!r}", key)
        mapping[key.lower()] = value
    return mapping


def _expression(value: Any, info: ValidationInfo) -> Expression:
    assert info.context is not None
    # A number has no line of its own; the last string read is the nearest that has.
    for part in listed(value):
        info.context["line"] = getattr(part, "line", info.context["line"])
    return parse(value, f"{info.context['path']}:{info.context['line']}")


Expr = Annotated[
    Expression,
    PlainValidator(_expression),
    WithJsonSchema({"type": ["string", "number", "boolean", "null", "array"]}),
]
Bounds = tuple[Expr, Expr]
Names = Annotated[tuple[str, ...], BeforeValidator(listed, json_schema_input_type=str | list[str])]


class Section(BaseModel):
    """A mapping in a spec. Its keys are read in any letter case, and no other key is allowed."""

    model_config = ConfigDict(extra="forbid", frozen=True, use_attribute_docstrings=True)

    @model_validator(mode="before")
    @classmethod
    def _known_keys(cls, data: Any) -> Any:
        data = lowered_keys(cls.from_shorthand(data))
        known = [field.alias or name for name, field in cls.model_fields.items()]
        for key in data if isinstance(data, dict) else ():
            if key not in known:
                split = data[key] is None and not key.isidentifier()
                hint = "; inside {...}, quote an expression that holds a comma" if split else ""
                raise complaint(unknown("key", key, known) + hint, key)
        return data

    @classmethod
    def from_shorthand(cls, data: Any) -> Any:
        return data

    def expressions(self) -> Iterator[tuple[str, Expression]]:
        """The section's own expressions, each with the name of its field."""
        for name, value in self:
            parts = value.values() if isinstance(value, dict) else value
            for part in parts if isinstance(value, dict | tuple) else [value]:
                if isinstance(part, Expression):
                    yield name, part
