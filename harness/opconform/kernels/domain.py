"""A kernel's domain: the spec of its op, narrowed to what the kernel takes and its user asks for.

Drawing and shrinking stay within a spec, so they need know nothing of ``fixed`` or ``where``.
"""

import ast
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, get_args, get_origin

from opconform.arguments.contract import default_of, has_a_default
from opconform.arguments.drawable import Contradiction, drawable
from opconform.arguments.fitting import attribute_of
from opconform.errors import SpecError, UsageError, describe, unknown
from opconform.kernels.interface import Interface, parameters_of
from opconform.model.case import Case
from opconform.model.dtypes import DTYPES
from opconform.spec import draws
from opconform.spec.expression import Expression, Scope, free_names, parse, scope_of
from opconform.spec.functions import FUNCTIONS
from opconform.spec.spec import Spec

Shapes = Mapping[str, str | Sequence[str | int]]
Where = str | Callable[..., object] | None

CONTIGUOUS = "contiguous"  # the word by which `where` asks about the layout
SIZE = "size of "  # starts the entry of a name in `shapes`
LONGEST = 16_385
_OPEN_ENDED = 300  # a spec that draws a size this long stops there only to save time


class Computed(Expression):
    """An expression that Python computes, from the entries of these ``names``."""

    def __init__(
        self, function: Callable[[Scope], Any], text: str = "", names: Collection[str] = ()
    ) -> None:
        self.tree, self.place = ast.Tuple([ast.Name(name) for name in names]), "the call"
        self._function, self._text = function, text

    def __call__(self, scope: Scope) -> Any:
        try:
            return self._function(scope)
        except SpecError:
            raise
        except Exception as error:
            raise self.error(f"raised {describe(error)}") from None

    def __str__(self) -> str:
        return self._text


@dataclass(frozen=True)
class Shape:
    """One entry of ``shapes``: a dtype if it starts with one, and an expression for each axis."""

    dtype: str | None
    sizes: Expression

    @classmethod
    def read(cls, name: str, given: str | Sequence[str | int]) -> "Shape":
        words = given.replace(",", " ").split() if isinstance(given, str) else list(given)
        dtype = str(words.pop(0)).lower() if words and str(words[0]).lower() in DTYPES else None
        if len(words) > draws.MAX_RANK or "..." in words:
            raise UsageError(
                f"shapes: {name} needs a word for each of {draws.MAX_RANK} axes at most"
            )
        return cls(dtype, parse(words, f"shapes: {name}"))

    @property
    def symbols(self) -> list[str]:
        """The names of the sizes in it."""
        called = {n.func for n in ast.walk(self.sizes.tree) if isinstance(n, ast.Call)}
        return [n for n in free_names(self.sizes.tree) if n not in map(ast.unparse, called)]


class Condition:
    """The user's ``where``: an expression or a function of the arguments and the named sizes."""

    def __init__(self, where: Where, known: Collection[str]) -> None:
        self._where: Expression | Callable[..., object]
        if callable(where):
            self._where, self.names = where, list(parameters_of(where))
        else:
            self._where = parse(where or "True", "where")
            used = free_names(self._where.tree)
            self.names = [name for name in used if name in known or name not in FUNCTIONS]
        for name in set(self.names) - {*known, CONTIGUOUS}:
            raise UsageError(f"where: {unknown('name', name, [*known, CONTIGUOUS])}")

    def holds(self, values: Mapping[str, Any], *, contiguous: bool = True) -> bool:
        known = {CONTIGUOUS: contiguous, **values}
        given = {name: known[name] for name in self.names}
        where = self._where
        return bool(where(scope_of(given)) if isinstance(where, Expression) else where(**given))


@dataclass(frozen=True)
class Domain:
    """The cases that a kernel is given.

    Attributes:
        whole: The op's spec as it was.
        symbols: The names in ``shapes``.
    """

    spec: Spec
    whole: Spec
    interface: Interface
    where: Condition
    symbols: tuple[str, ...]


def required_tensors(spec: Spec) -> list[str]:
    return [n for n in spec.tensors if n in spec.arguments and not has_a_default(spec, n)]


def domain_of(
    spec: Spec, interface: Interface, fixed: Mapping[str, Any], shapes: Shapes, where: Where
) -> Domain:
    """Narrow a spec for a kernel. Raises `UsageError` if the user's words do not fit the op."""
    for name in fixed.keys() - set(spec.arguments):
        raise UsageError(f"fixed: {unknown('argument', name, spec.arguments)}")
    for name in shapes.keys() - spec.tensors.keys():
        raise UsageError(f"shapes: {unknown('tensor', name, spec.tensors)}")
    stated = {name: Shape.read(name, each) for name, each in shapes.items()}
    symbols = tuple(dict.fromkeys(n for each in stated.values() for n in each.symbols))
    size = draws.SizeDraw.model_construct(bounds=(parse(0, ""), parse(LONGEST, "")))
    entries: dict[str, Any] = {SIZE + name: size for name in symbols}
    for name, drawn in spec.file.draw.items():
        entry = _pinned(spec, name, interface, fixed) or _opened(drawn)
        if name in stated:
            entry = entry.model_copy(update={"shape": _in_sizes(stated[name].sizes, symbols)})
        entries[name] = entry
    condition = Condition(where, [*spec.arguments, *symbols])
    entry_of = {name: name for name in spec.arguments} | {name: SIZE + name for name in symbols}
    used = {name: entry_of[name] for name in condition.names if name in entry_of}

    def wanted(scope: Scope) -> bool:
        return condition.holds({name: scope[entry] for name, entry in used.items()})

    rules = (
        *_plain_forms(spec, interface, fixed),
        Computed(wanted, "where", [*used.values()]),
        *spec.file.require,
    )
    if spec.templates:  # a fusion's ops judge their own operands
        rules += (Computed(_Fit(spec, stated=bool(stated)), "fixed and shapes", list(entries)),)
    file = spec.file.model_copy(update={"draw": entries, "require": rules})
    narrowed = for_a_kernel(replace(spec, file=file, narrowed=True))
    return Domain(narrowed, spec, interface, condition, symbols)


def for_a_kernel(spec: Spec) -> Spec:
    """The spec without the frameworks' own leave to compute in half precision."""
    stated = spec.file.differences
    kept = (d for d in stated if not (d.when and "is_half" in free_names(d.when.tree)))
    return replace(spec, file=spec.file.model_copy(update={"differences": tuple(kept)}))


def _pinned(spec: Spec, name: str, interface: Interface, fixed: Mapping[str, Any]) -> Any:
    """The entry of an argument that is fixed or stays at its default. None if it is drawn."""
    entry, free = spec.file.draw[name], name in interface.names or name not in spec.arguments
    if name not in fixed and (free or entry.form):
        return None
    if name not in fixed and not has_a_default(spec, name):
        raise UsageError(f"{spec.op} needs {name}: give it in fixed, or to the kernel by that name")
    if isinstance(entry, draws.TensorDraw):
        given = Computed(lambda _: fixed.get(name))
        return entry.model_copy(update={"when": parse(False, ""), "otherwise": given})
    if name in fixed:
        value = attribute_of(spec, name, fixed[name])
        return draws.LetDraw.model_construct(let=Computed(lambda _: value))

    def usual(scope: Scope) -> Any:
        others = {each: scope[each] for each in spec.arguments if each in scope}
        return default_of(spec, name, others, scope[draws.CASE_DTYPE])

    return draws.LetDraw.model_construct(let=Computed(usual))


def _opened(entry: draws.Entry) -> draws.Entry:
    """The entry with room for the lengths at which blocks end."""
    if isinstance(entry, draws.SizeDraw) and (entry.bounds[1].constant or 0) >= _OPEN_ENDED:
        high = parse(max(entry.bounds[1].constant, LONGEST), "")
        return entry.model_copy(update={"bounds": (entry.bounds[0], high)})
    return entry


def _in_sizes(expression: Expression, symbols: Collection[str]) -> Expression:
    """An expression of the user's ``symbols``, as one of the entries that draw them."""
    return Computed(lambda s: expression(scope_of({name: s[SIZE + name] for name in symbols})))


def _plain_forms(spec: Spec, interface: Interface, fixed: Collection[str]) -> Iterator[Expression]:
    """Rules against None, and against a list where a number will do, unless the kernel asks.

    An empty list in a number's place is never drawn, since frameworks read it in different ways.
    """

    def taken(name: str, scope: Scope) -> bool:
        value, stated = scope[name], get_args(spec.reference.__annotations__.get(name))
        if isinstance(value, list) and int in stated and any(map(get_origin, stated)):
            return bool(value) and name in interface.lists
        return value is not None or name in interface.optional

    for name in (name for name in interface.names if name not in fixed):
        yield Computed(partial(taken, name), f"the kernel's {name}", [name])


class _Fit:
    """Whether the op's own spec allows some arguments, which pinned entries may have undone.

    That search is slow. Unless the sizes are ``stated`` by the user, only their pattern counts.
    """

    def __init__(self, spec: Spec, *, stated: bool) -> None:
        self._spec, self._stated, self._problems = spec, stated, dict[str, str]()

    def __call__(self, scope: Scope) -> bool:
        spec, dtype = self._spec, scope[draws.CASE_DTYPE]
        case = Case("", {name: scope[name] for name in spec.arguments})
        sizes = {0: 0, 1: 1}  # the others are numbered as they first appear
        patterns = {
            name: [n if self._stated else sizes.setdefault(n, len(sizes)) for n in x.shape]
            for name, x in case.operands.items()
        }
        if (key := repr(spec.without_forms(case.arguments_with(patterns)))) not in self._problems:
            self._problems[key] = ""
            try:
                drawable(spec, case.arguments, dtype)
            except Contradiction as found:
                self._problems[key] = found.problem
        if problem := self._problems[key]:
            raise SpecError(f"the arguments do not fit {spec.op}: {problem}")
        return True
