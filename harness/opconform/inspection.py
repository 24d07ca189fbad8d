"""Looks at specs and backends without running a case on a framework."""

from collections.abc import Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from opconform import defaults
from opconform.backends.process import Worker
from opconform.backends.registry import Registry, interpreter_of
from opconform.errors import BackendError, SpecError, describe
from opconform.model.target import Target
from opconform.model.vocabulary import CheckName
from opconform.oracle.comparison import compare
from opconform.presentations.invalid import Invalid, valid_call
from opconform.spec.dialects import DIALECTS
from opconform.spec.files import built_in_files, load, refuse_namesakes, spec_files
from opconform.spec.fragments import WHOLE
from opconform.spec.model import SpecFile
from opconform.spec.motifs import MotifFile, holds_motifs
from opconform.spec.source import read_source
from opconform.spec.spec import Spec
from opconform.subjects.catalogue import Catalogue
from opconform.subjects.graph.motif import Motif
from opconform.subjects.op.subject import Op

# The cases that `check` tries of one spec, and of all together.
_MOST_TRIALS, _FEWEST_TRIALS, _ALL_TRIALS = 250, 20, 5000
_JSON_SCHEMA = "https://json-schema.org/draft/2020-12/schema"


@dataclass(frozen=True, kw_only=True)
class OpInfo:
    """An op. ``bindings`` are the dialects that offer it, and ``native`` has their names for it."""

    op: str
    family: str
    summary: str
    dtypes: tuple[str, ...]
    bindings: tuple[str, ...]
    native: Mapping[str, tuple[str, ...]] = field(default_factory=dict, hash=False)


@dataclass(frozen=True, kw_only=True)
class MotifInfo:
    """A motif, with the ops that it calls, and by optimiser the passes that match it."""

    motif: str
    summary: str
    dtypes: tuple[str, ...]
    ops: tuple[str, ...]
    passes: Mapping[str, str] = field(default_factory=dict, hash=False)


@dataclass(frozen=True, kw_only=True)
class BackendInfo:
    """A backend. If it cannot start, ``version`` is None and ``problem`` says why.

    Attributes:
        shares: The part of the cases that its ``run`` takes, and that each inference does.
    """

    backend: str
    dialect: str
    default: bool
    version: str | None
    problem: str | None
    shares: Mapping[str, float] = field(default_factory=dict, hash=False)


def list_ops(*, specs: Sequence[str | PathLike[str]] = (), ops: Sequence[str] = ()) -> list[OpInfo]:
    """The built-in ops and those in the ``specs`` folders, or those that ``ops`` selects."""
    offered = Catalogue(specs)
    return [_info(spec) for spec in map(offered.spec, offered.select(ops)) if spec]


def list_motifs(
    *, specs: Sequence[str | PathLike[str]] = (), ops: Sequence[str] = ()
) -> list[MotifInfo]:
    """The built-in motifs and those in the ``specs`` folders, or those that ``ops`` selects."""
    offered = Catalogue(specs)
    return [_motif_info(offered.motifs[name]) for name in offered.select(ops, [CheckName.GRAPHS])]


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
        tasks = (backend.run, *backend.inferences)
        found.append(
            BackendInfo(
                backend=name,
                dialect=backend.dialect,
                default=name in defaults.BACKENDS,
                version=version,
                problem=problem,
                shares={task.inference or "run": task.budget.share for task in tasks},
            )
        )
    return found


def check(paths: Sequence[str | PathLike[str]] = ()) -> list[OpInfo]:
    """Load spec files, or folders of them, and try their draws, references and conditions.

    Checks the built-in specs if given no path. Raises one `SpecError` with a line per broken spec.
    """
    files = [file for path in paths for file in spec_files(Path(path))]
    files = files or list(built_in_files().values())
    trials = min(_MOST_TRIALS, max(_FEWEST_TRIALS, _ALL_TRIALS // len(files)))
    specs, problems = [], []
    for file in files:
        try:
            if holds_motifs(source := read_source(file)):
                continue
            specs.append(load(source))
            for index in range(trials):
                _try_case(Op(specs[-1]), index)
        except SpecError as error:
            problems.append(str(error))
    if problems:
        raise SpecError("\n".join(problems))
    return [_info(spec) for spec in refuse_namesakes(specs).values()]


@np.errstate(all="ignore")
def check_motifs(paths: Sequence[str | PathLike[str]] = ()) -> list[MotifInfo]:
    """Load the motifs at some paths, or else the built-in ones, and draw them in each dtype.

    Raises one `SpecError` with a line per broken motif.
    """
    catalogue, problems = Catalogue(paths), []
    motifs = [each for name, each in catalogue.motifs.items() if name in catalogue.own or not paths]
    for motif in motifs:
        try:
            for index in range(len(motif.dtypes.names)):
                motif.draw(defaults.SEED, index)
        except SpecError as error:
            problems.append(str(error))
    if problems:
        raise SpecError("\n".join(problems))
    return list(map(_motif_info, motifs))


def motif_schema() -> dict[str, Any]:
    """The JSON Schema of a file of motifs, for editors."""
    return {"$schema": _JSON_SCHEMA, **MotifFile.model_json_schema()}


def spec_schema() -> dict[str, Any]:
    """The JSON Schema of a spec file, for editors."""
    schema = SpecFile.model_json_schema()
    # The model sees a spec only after its fragments have been written out.
    names = {"anyOf": [{"type": "string"}, {"type": "array", "items": {"type": "string"}}]}
    use = {"properties": {"takes": names, "gives": names}, "required": ["gives"], "type": "object"}
    for key, more in (("draw", [use]), ("invalid", [])):
        section = schema["properties"][key]
        forms = [section["additionalProperties"], *more, {"const": WHOLE}]
        section["additionalProperties"] = {"anyOf": forms}
    schema["$defs"]["InvalidInput"]["properties"]["takes"] = names
    del schema["$defs"]["InvalidInput"]["required"]
    return {"$schema": _JSON_SCHEMA, **schema}


@np.errstate(all="ignore")
def _try_case(op: Op, index: int) -> None:
    """Lower one case for each dialect, and hold the reference's answer to its own bound."""
    case = op.draw(defaults.SEED, index)
    for dialect in op.spec.file.bindings:
        target, invalid = Target(dialect, DIALECTS[dialect].facts), Invalid.of(case)
        op.lower(valid_call(case), target)
        if invalid and invalid.is_forbidden(op.rules, case, target):
            op.lower(case, target)
        expectation, place = op.expect(case, target), op.place("accuracy")
        try:
            verdict = compare([output.value for output in expectation.outputs], expectation)
        except Exception as error:
            raise SpecError(f"{place}: comparing raised {describe(error)}") from None
        if verdict.kind:
            raise SpecError(f"{place}: the reference's own answer fails: {verdict.detail}")


def _motif_info(motif: Motif) -> MotifInfo:
    return MotifInfo(
        motif=motif.name,
        summary=motif.summary,
        dtypes=motif.dtypes.names,
        ops=tuple(sorted(motif.op_names)),
        passes={name: str(text) for name, text in motif.spec.file.passes.items()},
    )


def _info(spec: Spec) -> OpInfo:
    return OpInfo(
        op=spec.op,
        family=spec.family,
        summary=spec.file.summary,
        dtypes=spec.dtypes,
        bindings=tuple(spec.dialects),
        native=spec.native_names,
    )
