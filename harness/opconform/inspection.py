"""Looks at specs and backends without running a case on a framework."""

from collections.abc import Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from opconform import defaults
from opconform.backends.calls import make_call
from opconform.backends.process import Worker
from opconform.backends.registry import Registry, interpreter_of
from opconform.compare.oracle import Oracle
from opconform.compare.verdict import compare
from opconform.errors import BackendError, SpecError, describe
from opconform.generate.cases import draw_case
from opconform.spec import catalogue, stock
from opconform.spec.dialects import DIALECTS
from opconform.spec.expression import scope_of
from opconform.spec.model import SpecFile
from opconform.spec.native import native_names
from opconform.spec.spec import Spec

# The cases that `check` tries of one spec, and of all together.
_MOST_TRIALS, _FEWEST_TRIALS, _ALL_TRIALS = 250, 20, 5000


@dataclass(frozen=True, kw_only=True)
class OpInfo:
    """``bindings`` are the dialects that offer the op, and ``native`` has their names for it."""

    op: str
    family: str
    summary: str
    dtypes: tuple[str, ...]
    bindings: tuple[str, ...]
    native: Mapping[str, tuple[str, ...]] = field(default_factory=dict, hash=False)


@dataclass(frozen=True, kw_only=True)
class BackendInfo:
    """``version`` is None, and ``problem`` says why, if the backend cannot start."""

    backend: str
    dialect: str
    default: bool
    version: str | None
    problem: str | None


def list_ops(*, specs: Sequence[str | PathLike[str]] = (), ops: Sequence[str] = ()) -> list[OpInfo]:
    """The built-in ops and those in the ``specs`` folders, or those that ``ops`` selects."""
    offered = catalogue.Catalogue(specs)
    return [_info(offered[op]) for op in offered.select(ops)]


def list_backends(
    *,
    python: Mapping[str, str | PathLike[str]] | None = None,
    plugins: Sequence[str | PathLike[str]] = (),
) -> list[BackendInfo]:
    """Every backend. Each is started, to learn its version."""
    registry = Registry(plugins)
    paths, found = registry.interpreters(python), []
    for name, backend in registry.backends.items():
        version = problem = None
        try:
            with closing(
                Worker(backend, interpreter_of(backend, paths), defaults.TIMEOUT)
            ) as worker:
                worker.wait()
                version = worker.version
        except BackendError as error:
            problem = str(error)
        default = name in defaults.BACKENDS
        found.append(
            BackendInfo(
                backend=name,
                dialect=backend.dialect,
                default=default,
                version=version,
                problem=problem,
            )
        )
    return found


def check(paths: Sequence[str | PathLike[str]] = ()) -> list[OpInfo]:
    """Load spec files, or folders of them, and try their draws, references and conditions.

    Checks the built-in specs if given no path. Raises one `SpecError` with a line per broken spec.
    """
    files = [
        file for path in paths or [catalogue.BUILT_IN] for file in catalogue.spec_files(Path(path))
    ]
    trials = min(_MOST_TRIALS, max(_FEWEST_TRIALS, _ALL_TRIALS // len(files)))
    specs, problems = [], []
    for file in files:
        try:
            specs.append(catalogue.load(file))
            for index in range(trials):
                _try_case(specs[-1], index)
        except SpecError as error:
            problems.append(str(error))
    if problems:
        raise SpecError("\n".join(problems))
    return [_info(spec) for spec in catalogue.refuse_namesakes(specs).values()]


def spec_schema() -> dict[str, Any]:
    """The JSON Schema of a spec file, for editors."""
    schema = SpecFile.model_json_schema()
    # The model sees a spec only after its stock has been written out.
    for section in (schema["properties"][key] for key in ("draw", "invalid")):
        entry = section["additionalProperties"]
        section["additionalProperties"] = {"anyOf": [entry, {"const": stock.WORD}]}
    del schema["$defs"]["InvalidInput"]["required"]
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", **schema}


@np.errstate(all="ignore")
def _try_case(spec: Spec, index: int) -> None:
    oracle = Oracle(spec, draw_case(spec, defaults.SEED, index))
    for dialect in spec.file.bindings:
        facts = DIALECTS[dialect].facts
        scope = oracle.scope(facts)
        if not isinstance(template := spec.template(dialect, scope), str):
            make_call(template, oracle.case, scope)
            rule = oracle.case.invalid and spec.file.invalid[oracle.case.invalid.rule]
            if rule and dialect in rule.rejected_by and not (rule.unless and rule.unless(scope)):
                broken = oracle.case.broken()
                make_call(template, broken, scope_of({**facts, **broken.arguments}))
        expectation = oracle.expectation(dialect, facts)
        try:
            own = [output.value for output in expectation.outputs]
            verdict = compare(oracle.case, own, expectation, lambda: expectation)  # noqa: B023
        except Exception as error:
            raise spec.source.error(("accuracy",), f"comparing raised {describe(error)}") from None
        if verdict.kind:
            raise spec.source.error(
                ("accuracy",), f"the reference's own answer fails: {verdict.detail}"
            )


def _info(spec: Spec) -> OpInfo:
    return OpInfo(
        op=spec.op,
        family=spec.family,
        summary=spec.file.summary,
        dtypes=spec.dtypes,
        bindings=tuple(spec.dialects),
        native=native_names(spec),
    )
