"""Assembles a reproducer from the framework's part, the expectation and the comparing code."""

import inspect
import textwrap
from functools import cache

import jinja2

from opconform.backends.registry import MISUSE, Backend
from opconform.case import Case
from opconform.compare import acceptance
from opconform.compare.expected import distinct
from opconform.compare.oracle import Expectation
from opconform.findings.finding import Finding
from opconform.findings.reproducer import literals
from opconform.findings.reproducer.calls import Program
from opconform.vocabulary import Kind
from opconform_reference.precision import float_format, is_inexact


def write_script(
    finding: Finding,
    backend: Backend,
    version: str,
    timeout: float,
    program: Program,
    case: Case,
    expectation: Expectation,
) -> str:
    checker = expectation.checker
    by_range = [acceptance.comparable, acceptance.outside, acceptance.relaxed]
    copied: list[object] = [checker.check] if checker else [*by_range]
    tiny = {x.dtype for x in case.operands.values() if is_inexact(x.dtype)}
    values = {
        "finding": finding,
        "title": f"{finding.backend} {version}",
        "timeout": timeout,
        "environment": backend.environment_defaults,
        "program": program,
        "may_raise": expectation.may_raise and finding.kind in (Kind.CRASH, Kind.TIMEOUT),
        "outputs": [(each, distinct(each.ranges)) for each in expectation.outputs],
        "checker": checker,
        "arguments": {**case.arguments, **checker.options} if checker else {},
        "smallest_normal": max((float_format(dtype).smallest_normal for dtype in tiny), default=0),
        "not_an_error": f"{backend.unsupported.pattern}|{MISUSE.pattern}",
    }
    sources = [_source(function) for function in copied]
    script = _template().render(values, functions=sources, packed=False)
    if "unpack(" in script:
        script = _template().render(
            values, functions=[*sources, _source(literals.unpack)], packed=True
        )
    return script


@cache
def _source(function: object) -> str:
    return textwrap.dedent(inspect.getsource(function)).strip()  # type: ignore[arg-type]


@cache
def _template() -> jinja2.Template:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__, "."),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters.update(literal=literals.literal, array=literals.array_literal)
    return environment.get_template("script.py.jinja")
