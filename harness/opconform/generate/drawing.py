"""Goes through a spec's ``draw`` section once, fitting proposals to it and recording choices."""

import inspect
import math
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any

import numpy as np

from opconform.errors import SpecError, describe
from opconform.generate.proposals import Proposals
from opconform.generate.shapes import fit_broadcast
from opconform.generate.values import PLAIN, fill
from opconform.model import dtypes
from opconform.model.case import Case, Choice, Role, operand_name
from opconform.spec import draws
from opconform.spec.expression import Expression, scope_of
from opconform.spec.fields import Bounds
from opconform.spec.spec import Spec
from opconform_reference.answer import Array
from opconform_reference.precision import DType

MAX_LIST = 64


class Unsatisfied(Exception):
    """A draw that led to no valid case. The message says where in the spec, and why."""


class Drawing:
    """One attempt at a case. ``elements`` counts those of the tensors that it has filled."""

    def __init__(self, spec: Spec, proposals: Proposals) -> None:
        self._spec, self._proposals = spec, proposals
        self._random = proposals.random
        self._tensor_dtypes: dict[str, DType] = {}
        self._scope = scope_of({draws.CASE_DTYPE: dtypes.DTYPES[proposals.stratum.dtype]})
        self._choices: dict[str, Choice] = {}
        self.elements = 0

    def draw(self, least_terms: int = 0) -> Case:
        """Draw a valid case with at least ``least_terms`` terms, or raise `Unsatisfied`."""
        try:
            return self._draw(least_terms)
        except SpecError as error:
            if not self._spec.narrowed:
                raise
            raise Unsatisfied(str(error)) from None

    def _draw(self, least_terms: int) -> Case:
        spec = self._spec
        for name, entry, drawer, requirements in _steps(spec):
            try:
                self._scope[name] = drawer(self, name, entry)
            except (SpecError, Unsatisfied):
                raise
            except Exception as error:  # an expression or a draw function gave the wrong type
                raise self._error(name, f"cannot be drawn: {describe(error)}") from None
            for requirement in requirements:
                if not requirement(self._scope):
                    raise Unsatisfied(f"{requirement.place}: nothing satisfies `{requirement}`")
        if least_terms and (terms := spec.file.terms) and self.terms() < least_terms:
            raise Unsatisfied(f"{terms.place}: `{terms}` is never as much as {least_terms}")
        arguments = {name: self._scope[name] for name in spec.arguments}
        return Case(self._proposals.stratum.dtype, arguments, (), self._choices)

    def terms(self) -> int:
        """The value of the spec's ``terms`` for the case that has been drawn."""
        terms = self._spec.file.terms
        assert terms is not None
        if not isinstance(count := terms(self._scope), int | np.integer):
            raise terms.error(f"is {count!r}, and must be a whole number")
        return int(count)

    def _conditional(self, name: str, entry: draws.Entry) -> Any:
        if type(entry) is draws.TensorDraw:
            self._tensor_dtypes[name] = self._dtype(name, entry)
        if entry.when and not entry.when(self._scope):
            return entry.otherwise(self._scope) if entry.otherwise else None
        if entry.optional and not self._number(f"{name}?", 0, 1, self._random.chance(0.7)):
            return None
        return _DRAWERS[type(entry)](self, name, entry)

    def _record(self, key: str, role: Role, values: Sequence[int], simplest: int = 0) -> None:
        self._choices[key] = Choice(role, tuple(values), simplest)

    def _number(self, key: str, low: int, high: int, proposed: int) -> int:
        return self._fit(key, Role.NUMBER, [(low, high)], [proposed])[0]

    def _fit(
        self,
        key: str,
        role: Role,
        bounds: Sequence[tuple[int, int]],
        proposed: Sequence[int],
        simplest: int = 0,
    ) -> list[int]:
        """Clamp the recorded numbers, or else the proposed ones, to their bounds."""
        recorded = self._proposals.recorded(key)
        wanted = proposed if recorded is None else [*recorded, *[simplest] * len(bounds)]
        values = []
        for (low, high), value in zip(bounds, wanted, strict=False):
            if low > high:
                place = self._spec.source.place(("draw", key.rstrip("?#").split(".")[0]))
                raise Unsatisfied(f"{place}: nothing satisfies the range [{low}, {high}]")
            values.append(int(min(max(value, low), high)))
        self._record(key, role, values, simplest)
        return values

    def _bounds(self, bounds: Bounds, length: Expression | None) -> list[tuple[int, int]]:
        found = []
        for position in range(1 if length is None else self._length(length)):
            self._scope["i"] = position
            found.append((bounds[0](self._scope), bounds[1](self._scope)))
        return found

    def _length(self, expression: Expression) -> int:
        length: int = expression(self._scope)
        if not 0 <= length <= MAX_LIST:
            raise expression.error(f"is {length}, outside the limit of 0 to {MAX_LIST} items")
        return length

    def _integers(self, name: str, entry: draws.IntDraw | draws.IntsDraw) -> int | list[int]:
        bounds = self._bounds(entry.bounds, entry.length)
        proposed = [self._proposals.integer(*ends) for ends in bounds]
        values = self._fit(name, Role.NUMBER, bounds, proposed, entry.simplest)
        for position, (low, high) in enumerate(bounds):
            if values[position] == entry.excluded:
                if low == high:
                    raise Unsatisfied(str(self._error(name, f"can only be the excepted {low}")))
                values[position] += 1 if values[position] < high else -1
        return values if entry.length else values[0]

    def _sizes(self, name: str, entry: draws.SizeDraw | draws.SizesDraw) -> int | list[int]:
        bounds = self._bounds(entry.bounds, entry.length)
        proposed = self._proposals.sizes(name, bounds, entry.usually)
        values = self._fit(name, Role.SIZE, bounds, proposed, 1)
        return values if entry.length else values[0]

    def _option(self, name: str, entry: draws.Options) -> Any:
        options, recorded = _options(self._spec, name), self._proposals.recorded(name)
        position = recorded[0] if recorded else self._proposals.option(name, len(options))
        value, self._choices[name] = options[position]
        return value

    def _axis(self, name: str, entry: draws.AxisDraw) -> int:
        rank = len(self._shape_of(entry.axis))
        return self._number(name, -rank, rank - 1, self._random.between(-rank, rank - 1))

    def _axes(self, name: str, entry: draws.AxesDraw) -> list[int]:
        rank, random = len(self._shape_of(entry.axes)), self._random
        most = entry.count[1] if entry.repeat and rank else min(entry.count[1], rank)
        usual = random.one_of((1, 1, 1, 2, 2, 3, rank))
        count = self._number(f"{name}#", entry.count[0], most, 0 if random.chance(0.06) else usual)
        order = [random.between(0, rank - 1) for _ in range(count)]
        order = order if entry.repeat else random.shuffled(range(rank))
        proposed = [axis - rank if random.chance(0.4) else axis for axis in order]
        axes = self._fit(name, Role.NUMBER, [(-rank, rank - 1)] * count, proposed)
        return axes if entry.repeat else list({axis % rank: axis for axis in axes}.values())

    def _let(self, name: str, entry: draws.LetDraw) -> Any:
        return entry.let(self._scope)

    def _python(self, name: str, entry: draws.PythonDraw) -> Any:
        def integer(key: str, low: int, high: int) -> int:
            return self._number(f"{name}.{key}", low, high, self._random.between(low, high))

        function = self._spec.functions[entry.python]
        wanted = _parameters(function)
        return function(integer, **{parameter: self._scope[parameter] for parameter in wanted})

    def _shape_of(self, name: str) -> tuple[int, ...]:
        value = self._scope[name]
        if isinstance(value, list):  # a list of tensors
            value = value[0]
        return tuple(getattr(value, "shape", value) or ())

    def _shape(self, name: str, entry: draws.ShapeDraw) -> tuple[int, ...]:
        return self._free_shape(name, name, entry, entry.shape)

    def _free_shape(
        self, name: str, key: str, entry: draws.FreeShape, ranks: tuple[int, int]
    ) -> tuple[int, ...]:
        others = entry.broadcast
        base = self._shape_of(others[0]) if others else ()
        if len(others) > 1:
            base = np.broadcast_shapes(*map(self._shape_of, others))
        shape: Sequence[int] | None = self._proposals.recorded(key)
        if shape is None and entry.broadcast:
            shape = self._proposals.broadcast(name, base)
        elif shape is None:
            sole = type(entry) is draws.TensorDraw
            shape = self._proposals.shape(
                name, ranks, entry.longest, sole, name in self._spec.stretched
            )
        if not ranks[0] <= len(shape) <= ranks[1]:
            shape = [*[1] * (ranks[0] - len(shape)), *shape[max(len(shape) - ranks[1], 0) :]]
        if shape and max(shape) > entry.longest:
            shape = [min(length, entry.longest) for length in shape]
        shape = tuple(shape)
        if base and shape != base:
            shape = tuple(fit_broadcast(shape, base))
        self._record(key, Role.SHAPE, shape, 1)
        return shape

    def _dtype(self, name: str, entry: draws.TensorDraw) -> DType:
        if not self._tensor_dtypes:
            return dtypes.DTYPES[self._proposals.stratum.dtype]
        if entry.tensor[0] in self._tensor_dtypes:
            return self._tensor_dtypes[entry.tensor[0]]
        if entry.tensor[0] in self._scope:
            return np.dtype(self._scope[entry.tensor[0]])
        names = dtypes.expand(entry.tensor)
        last = len(names) - 1
        return dtypes.DTYPES[
            names[self._number(f"{name}.dtype", 0, last, self._random.between(0, last))]
        ]

    def _tensors(self, name: str, entry: draws.TensorDraw) -> Array | list[Array]:
        if name not in self._tensor_dtypes:
            self._tensor_dtypes[name] = self._dtype(name, entry)
        if entry.count is None:
            return self._tensor(name, None, entry)
        return [self._tensor(name, i, entry) for i in range(self._length(entry.count))]

    def _tensor(self, name: str, position: int | None, entry: draws.TensorDraw) -> Array:
        key, dtype = operand_name(name, position), self._tensor_dtypes[name]
        self._scope["i"] = position
        if entry.shape:
            shape = tuple(entry.shape(self._scope))
        else:
            shape = self._free_shape(name, key, entry, entry.rank)
        size = math.prod(shape)
        if len(shape) > draws.MAX_RANK or self.elements + size > draws.MAX_ELEMENTS:
            limit = f"{draws.MAX_RANK} axes, and {draws.MAX_ELEMENTS} elements in one case"
            problem = f"has the shape {list(shape)}, past the size limit of {limit}"
            raise Unsatisfied(str(self._error(name, problem)))
        self.elements += size
        if entry.between:
            low, high = (np.asarray(end(self._scope)) for end in entry.between)
            if size and (low > high).any():
                raise Unsatisfied(str(self._error(name, "has a range that nothing satisfies")))
            tensor = self._proposals.within(key, shape, low, high, dtype).astype(dtype)
        else:
            tensor = self._proposals.tensor(key, shape, dtype, self._spec.several_operands)
        if entry.seldom and not self._proposals.keeps_seldom_values():
            unwanted = entry.seldom({**self._scope, name: tensor})
            if np.any(unwanted):
                usual = np.abs(fill(self._proposals.rng, PLAIN, tensor.size, dtype)).astype(dtype)
                tensor = np.where(unwanted, usual.reshape(shape), tensor)
        if entry.into:
            moved = entry.into({**self._scope, name: tensor})
            if np.shape(moved) != shape:
                raise entry.into.error(f"has the shape {np.shape(moved)}, and {name} has {shape}")
            tensor = np.array(moved, dtype, order="C")
        tensor.setflags(write=False)  # one case serves the reference and every backend
        return tensor

    def _error(self, name: str, problem: str) -> SpecError:
        return self._spec.source.error(("draw", name), f"{name} {problem}")


_Drawer = Callable[[Drawing, str, Any], Any]


@lru_cache(maxsize=8)
def _steps(spec: Spec) -> list[tuple[str, draws.Entry, _Drawer, Sequence[Expression]]]:
    """Each entry of a spec, with what draws it, and the requirements to test after it."""
    return [
        (
            name,
            entry,
            Drawing._conditional if entry.when or entry.optional else _DRAWERS[type(entry)],
            spec.requirements_after.get(name, ()),
        )
        for name, entry in spec.file.draw.items()
    ]


@lru_cache(maxsize=64)
def _options(spec: Spec, name: str) -> list[tuple[Any, Choice]]:
    """Each value of an enum or a flag, with the choice that records it."""
    entry, found = spec.file.draw[name], []
    assert isinstance(entry, draws.Options)
    named = name in spec.arguments if entry.trigger is None else entry.trigger
    # Compared as text, since 1 equals 1.0 and True, and 0.0 equals -0.0.
    texts = list(map(repr, entry.options))
    for value in entry.options:
        position = texts.index(repr(value))
        spelled = value if isinstance(value, str) else str(value).lower()
        tag = f"{name}={spelled}" if position and named else None
        found.append((value, Choice(Role.OPTION, (position,), tag=tag)))
    return found


@lru_cache(maxsize=64)
def _parameters(function: Callable[..., Any]) -> list[str]:
    """The entries that a draw function takes, after `integer`."""
    return inspect.getargs(function.__code__).args[1:]


_DRAWERS: dict[type[draws.Entry], _Drawer] = {
    draws.TensorDraw: Drawing._tensors,
    draws.ShapeDraw: Drawing._shape,
    draws.IntDraw: Drawing._integers,
    draws.IntsDraw: Drawing._integers,
    draws.SizeDraw: Drawing._sizes,
    draws.SizesDraw: Drawing._sizes,
    draws.ChoiceDraw: Drawing._option,
    draws.FlagDraw: Drawing._option,
    draws.DTypeDraw: Drawing._option,
    draws.AxisDraw: Drawing._axis,
    draws.AxesDraw: Drawing._axes,
    draws.LetDraw: Drawing._let,
    draws.PythonDraw: Drawing._python,
}
