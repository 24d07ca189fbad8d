"""Checks a user's own ONNX model, and stores it or its wrong node as a case."""

from collections.abc import Mapping, Sequence
from contextlib import ExitStack, closing
from dataclasses import replace
from os import PathLike
from pathlib import Path

from opconform import defaults
from opconform.arguments.arrays import MAX_MODEL_BYTES, plain, read_arrays
from opconform.arguments.fitting import case_of
from opconform.arguments.limits import require_within
from opconform.backends.backend import Backend
from opconform.backends.process import Worker
from opconform.backends.registry import Registry, interpreter_of
from opconform.checks import model as checking
from opconform.checks.given import given_check
from opconform.checks.model import ModelVerdict, by_output
from opconform.errors import BackendError, UsageError, require_positive
from opconform.formats import modelfile
from opconform.formats.modelfile import ModelFile, stored_arrays
from opconform.formats.writing import write_whole
from opconform.model.vocabulary import Kind, Severity, fail_on_named
from opconform.runner.own_data import CaseResult, Paths, destination, result_of, store_case
from opconform.subjects.catalogue import Catalogue
from opconform.subjects.onnx_model.subject import OnnxModel, for_models, opened
from opconform.subjects.op.given import GivenOp
from opconform_reference.answer import Array

Arrays = str | PathLike[str] | Mapping[str, Array]


def check_model(
    model: str | PathLike[str],
    inputs: Arrays | None,
    *,
    backend: str,
    out: str | PathLike[str],
    expected: Arrays | None = None,
    whole: bool = False,
    fail_on: Sequence[str] = (),
    python: Mapping[str, str | PathLike[str]] | None = None,
    specs: Paths = (),
    plugins: Paths = (),
    timeout: float = defaults.TIMEOUT,
) -> CaseResult:
    """Check each node of an ONNX model on the inputs that it gets, and then the model as a whole.

    ``inputs`` are arrays by name, or an .npz file; so are the outputs that the model's own
    framework gave, if any are ``expected``. ``out`` gets the first wrong node as a case of its op,
    if that fails too; and otherwise, or if it is to be ``whole``, the model. A loss of accuracy
    fails only if ``fail_on`` names ``minor`` or ``accuracy``.
    """
    require_positive(timeout=timeout)
    catalogue, registry = Catalogue(specs), Registry(plugins)
    target, file = for_models(registry[backend]), destination(out)
    if not Path(model).is_file():
        raise UsageError(f"{model}: no such file")
    minor = bool(fail_on) and bool({Severity.MINOR, Kind.ACCURACY} & set(fail_on_named(fail_on)))
    feeds, theirs = _arrays(inputs or {}), None if expected is None else _arrays(expected)
    interpreter = interpreter_of(target, registry.interpreters(python))
    with closing(Worker(target, interpreter, timeout)) as worker, ExitStack() as stack:
        try:
            loaded = stack.enter_context(opened(Path(model), feeds, worker))
            theirs = None if theirs is None else by_output(theirs, loaded.outline.graph.outputs)
        except UsageError as error:
            raise UsageError(f"{model}: {error}") from None
        found = checking.check_model(loaded, catalogue, theirs, minor=minor)
        alone = registry.at_opset(target, loaded.outline.opset)
        op = None if whole else _store_node(found, catalogue, alone, interpreter, timeout, file)
        if op is None:
            _store_model(found, loaded, theirs, file)
        result = result_of(worker, found.verdict, file, op)
    return replace(
        result,
        node=found.culprit,
        nodes=tuple(found.nodes),
        unreached=found.unreached,
        stage=found.stage,
        passes=found.passes,
        remarks=tuple(found.remarks),
    )


def _arrays(given: Arrays) -> dict[str, Array]:
    if isinstance(given, Mapping):
        require_within(given, MAX_MODEL_BYTES)
        return {name: plain(x, name) for name, x in given.items()}
    return read_arrays(Path(given))


def _store_node(
    found: ModelVerdict,
    catalogue: Catalogue,
    backend: Backend,
    interpreter: str | None,
    timeout: float,
    file: Path,
) -> str | None:
    """Store the wrong node as a case of its op, if that fails alike. Gives the op if so."""
    reading = found.reading
    if not (reading and reading.case and (spec := catalogue.spec(reading.op))):
        return None
    with closing(Worker(backend, interpreter, timeout)) as worker:
        check = given_check(GivenOp(spec), worker)
        try:
            case = case_of(spec, spec.without_forms(reading.case.arguments))
            verdict = check(case)
        except UsageError:  # no binding is made for these arguments
            return None
        except BackendError:  # the runtime loads the model, but promises nothing at its opset
            return None
        if verdict.kind is not found.verdict.kind:
            return None
        store_case(check, case, verdict, file)
    return spec.op


def _store_model(
    found: ModelVerdict, model: OnnxModel, expected: Mapping[str, Array] | None, file: Path
) -> None:
    outline = model.outline
    beside = outline.size if outline.files else 0
    if model.file.stat().st_size + beside > modelfile.MOST_EMBEDDED:
        stored = modelfile.copied(model.file, outline.files, file)
    else:
        stored = modelfile.embedded(
            model.ask("self_contained") if outline.files else model.file.read_bytes()
        )
    with ExitStack() as stack:
        inputs = stack.enter_context(stored_arrays(model.feeds, file))
        outputs = None if expected is None else stack.enter_context(stored_arrays(expected, file))
        record = ModelFile(
            format=1,
            backend=model.worker.backend.name,
            kind=found.verdict.kind,
            inputs=inputs,
            expected=outputs,
            model=stored,
            version=model.worker.version,
            node=found.culprit.name if found.culprit else "",
            detail=found.verdict.detail,
        )
        write_whole(file, record.model_dump_json(indent=1) + "\n")
