"""Turns a file into a `Spec`, and checks all that can be checked without drawing a case."""

import inspect
import keyword
import re
from collections.abc import Collection, Mapping
from typing import TypeVar

from pydantic import ValidationError

from opconform.errors import UsageError, newer_format, unknown
from opconform.model import dtypes
from opconform.spec import draws
from opconform.spec.code import Function, find_function, with_callees
from opconform.spec.dialects import DIALECTS
from opconform.spec.expression import Expression
from opconform.spec.fields import Section
from opconform.spec.fragments import Visibility, with_fragments
from opconform.spec.model import SpecFile
from opconform.spec.source import Source
from opconform.spec.spec import Spec
from opconform.spec.template import Template, split

File = TypeVar("File", bound=Section)


def load_spec(source: Source, built_in_references: Mapping[str, str]) -> Spec:
    """The spec in a file. Raises `SpecError` with the line of the first problem."""
    source, visible = with_fragments(source)
    if not isinstance(source.data, dict):
        raise source.error((), "expected a mapping with op, summary, draw, accuracy and bindings")
    file = validated(SpecFile, source)
    address = file.reference or _default_reference(source, file.op, built_in_references)
    reference = find_function(address, source, ("reference",))
    functions = _check_draws(source, file, visible)
    tensors = [name for name, entry in file.draw.items() if isinstance(entry, draws.TensorDraw)]
    arguments = _arguments(source, file, reference, tensors)
    for name in arguments:
        if name in visible.private:
            raise source.error(("draw", name), f"{name} is an argument; add it to 'gives'")
    stated_types = file.stated_types.values()
    for stated in filter(None, (*file.require, file.terms)):
        stated.check_names(visible.among(file.draw))
    for stated in filter(None, (file.returns, file.rounding, *file.domain, *stated_types)):
        stated.check_names(arguments)
    for rule in file.accuracy:
        _check_names(rule, arguments)
        if rule.property:
            functions[rule.property] = _checker(source, address, rule.property)
    _check_differences(source, file, reference, arguments)
    _check_invalid(source, file, arguments)
    _check_names(file.gradient, arguments)
    _check_gradient(source, file, tensors)
    _check_large(source, file)
    templates = _templates(file, arguments, tensors)
    return Spec(source, file, reference, arguments, functions, templates)


def validated(model: type[File], source: Source) -> File:
    """A file's data as its model. Raises `SpecError` with the line of the first problem."""
    try:
        return model.model_validate(source.data, context={"path": source.path, "line": 1})
    except ValidationError as errors:
        error = errors.errors()[0]
    keys = [step for step in error["loc"] if isinstance(step, str) and step.isidentifier()]
    message = error["msg"]
    if error["type"] == "missing" and isinstance(error["loc"][-1], str):
        message = f"the key {keys[-1]!r} is missing"
    elif keys == ["format"]:
        message = newer_format(error["input"], 1)
    elif keys == ["op"]:
        message = f"the op {error['input']!r} must be named in a-z, digits and underscores"
    elif error["type"] != "spec":
        wanted = message.replace("Tuple", "the list").replace("tuple", "list")
        wanted = "a range is [low, high]" if error["type"] == "missing" else wanted
        message = f"{'.'.join(keys)}: {wanted[0].lower()}{wanted[1:]}"
    raise source.error([*error["loc"], error.get("ctx", {}).get("key", "")], message)


def _default_reference(source: Source, op: str, built_in: Mapping[str, str]) -> str:
    if source.path.with_name(name := f"{op}.py").exists():
        return f"{name}:{op}"
    # Where file names have no letter case, the line above has found such a file too.
    beside = (file.name for file in source.path.parent.iterdir())
    if spelled := min((each for each in beside if each.lower() == name), default=""):
        return f"{spelled}:{op}"
    if op not in built_in:
        advice = f"define {op} in {op}.py beside the spec, or add 'reference: FILE.py:FUNCTION'"
        raise source.error(("op",), f"the op has no reference: {advice}")
    return built_in[op]


def _check_draws(source: Source, file: SpecFile, visible: Visibility) -> dict[str, Function]:
    functions: dict[str, Function] = {}
    drawn: list[str] = []
    for name, entry in file.draw.items():
        earlier = {each: file.draw[each] for each in visible.among(drawn, name)}
        if not name.isidentifier() or keyword.iskeyword(name) or name == "i" or name[0] == "_":
            raise source.error(("draw", name), f"{name!r} cannot be the name of an entry")
        for field, expression in entry.expressions():
            in_list = isinstance(entry, draws.IntsDraw | draws.SizesDraw | draws.TensorDraw)
            own = ["i"] if in_list and field in ("bounds", "shape", "between") else []
            own += [name, "i"] if field in ("seldom", "into") else []
            own += file.draw if field == "default" else []
            expression.check_names([*earlier, *own, draws.CASE_DTYPE])
        try:
            _check_mentions(entry, earlier)
        except UsageError as error:
            raise source.error(("draw", name), str(error)) from None
        if isinstance(entry, draws.PythonDraw):
            function = functions[entry.python] = find_function(entry.python, source, ("draw", name))
            for parameter in list(inspect.signature(function).parameters)[1:]:
                if parameter not in earlier:
                    raise source.error(("draw", name), unknown("name", parameter, earlier))
        drawn.append(name)
    return functions


def _check_mentions(entry: draws.Entry, earlier: Mapping[str, draws.Entry]) -> None:
    """Check the dtypes and the earlier entries that an entry names outside its expressions."""
    shaped = [name for name, each in earlier.items() if isinstance(each, draws.FreeShape)]
    mentioned = list(entry.broadcast) if isinstance(entry, draws.FreeShape) else []
    match entry:
        case draws.AxisDraw(axis=name) | draws.AxesDraw(axes=name):
            mentioned.append(name)
        case draws.DTypeDraw():
            dtypes.expand(entry.dtype)
        case draws.TensorDraw(tensor=[name]) if isinstance(earlier.get(name), draws.TensorDraw):
            pass
        case draws.TensorDraw(tensor=[name]) if isinstance(
            earlier.get(name), draws.DTypeDraw | draws.LetDraw
        ):
            if not any(isinstance(each, draws.TensorDraw) for each in earlier.values()):
                raise UsageError("the first tensor lists the dtypes of the op's cases")
        case draws.TensorDraw():
            dtypes.expand(entry.mostly)
            if not dtypes.expand(entry.tensor):
                raise UsageError("a tensor needs at least one dtype")
    for name in mentioned:
        if name not in shaped:
            raise UsageError(unknown("tensor or shape", name, shaped))


def _arguments(
    source: Source, file: SpecFile, reference: Function, tensors: list[str]
) -> tuple[str, ...]:
    if not tensors:
        raise source.error(("draw",), "an op needs at least one tensor")
    parameters = inspect.signature(reference).parameters
    for name, parameter in parameters.items():
        named = parameter.kind in (parameter.POSITIONAL_OR_KEYWORD, parameter.KEYWORD_ONLY)
        if named and parameter.default is parameter.empty and name not in file.draw:
            raise source.error(("draw",), f"the reference takes {name!r}, which is not drawn")
    for name in tensors:
        if name not in parameters:
            raise source.error(("draw", name), f"the reference has no parameter {name!r}")
    for name, entry in file.draw.items():
        if entry.form and name in parameters:
            raise source.error(("draw", name), f"{name} is no form: the reference takes it")
    return tuple(name for name, entry in file.draw.items() if name in parameters or entry.form)


def _checker(source: Source, reference: str, name: str) -> Function:
    address = name if ":" in name else f"{reference.rpartition(':')[0]}:{name}"
    checker = find_function(address, source, ("accuracy", "property"))
    try:
        with_callees(checker)
    except NameError as error:
        problem = f"is copied into reproducers, so it may use np but not {error.name!r}"
        raise source.error(("accuracy", "property"), f"{name} {problem}") from None
    return checker


def _check_differences(
    source: Source, file: SpecFile, reference: Function, arguments: Collection[str]
) -> None:
    options = [name for name in inspect.signature(reference).parameters if name not in arguments]
    for position, difference in enumerate(file.differences):
        known = [*arguments, *DIALECTS[difference.dialect].facts]
        for _, expression in difference.expressions():
            expression.check_names([*known, "standard"] if expression is difference.also else known)
        for option in difference.options:
            if option not in options:
                trail = ("differences", position, "options", option)
                raise source.error(trail, unknown("option of the reference", option, options))


def _check_gradient(source: Source, file: SpecFile, tensors: Collection[str]) -> None:
    stated = file.gradient
    lacking = [name for names in stated.no_rule.values() for name in names]
    for key, names in (("fixed", stated.fixed), ("into", stated.into), ("no_rule", lacking)):
        for name in names:
            if name not in tensors:
                raise source.error(("gradient", key), unknown("tensor", name, tensors))


def _check_large(source: Source, file: SpecFile) -> None:
    sized = [n for n, each in file.draw.items() if isinstance(each, draws.FreeShape | draws.Sizes)]
    for name in file.large.short:
        if name not in sized:
            raise source.error(("large", "short"), unknown("size or shape", name, sized))


def _check_invalid(source: Source, file: SpecFile, arguments: Collection[str]) -> None:
    for name, rule in file.invalid.items():
        if not re.fullmatch(r"[a-z0-9][a-z0-9_-]*", name):
            problem = "must be named in a-z, digits, hyphens and underscores"
            raise source.error(("invalid", name), f"the invalid input {name!r} {problem}")
        for key in rule.changes:
            if key not in arguments:
                raise source.error(
                    ("invalid", name, "set", key), unknown("argument", key, arguments)
                )
        for dialect in rule.rejected_by:
            for field, expression in rule.expressions():
                facts = DIALECTS[dialect].facts if field == "unless" else ()
                expression.check_names([*arguments, *facts])


def _templates(
    file: SpecFile, arguments: Collection[str], tensors: Collection[str]
) -> dict[Expression, Template]:
    templates = {}
    for name, bindings in file.bindings.items():
        for binding in bindings:
            if binding.when:
                binding.when.check_names([*arguments, *DIALECTS[name].facts])
            if binding.call:
                templates[binding.call] = split(binding.call, DIALECTS[name], arguments, tensors)
    return templates


def _check_names(section: Section, known: Collection[str]) -> None:
    for _, expression in section.expressions():
        expression.check_names(known)
