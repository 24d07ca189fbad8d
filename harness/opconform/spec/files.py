"""Finds spec files: those that ship with opconform, and those in a user's folders."""

from collections.abc import Iterable
from functools import cache
from pathlib import Path

import opconform_specs

from opconform.errors import UsageError
from opconform.spec.fragments import SUFFIX
from opconform.spec.loader import load_spec
from opconform.spec.source import Source, read_source
from opconform.spec.spec import Spec

BUILT_IN = Path(opconform_specs.__file__).parent
MOTIFS = BUILT_IN / "motifs"


def spec_files(path: Path) -> list[Path]:
    """The specs and motifs at a path: the file, or the YAML files below it.

    Hidden files and fragments are left out.
    """
    if path.is_file():
        return [path]
    if not path.exists():
        raise UsageError(f"{path}: no such file or folder")
    found = sorted(
        file
        for file in path.rglob("*")
        if file.suffix.lower() in (".yaml", ".yml")
        and not any(part.startswith(".") for part in file.relative_to(path).parts)
        and not file.name.lower().endswith(SUFFIX)
    )
    if not found:
        raise UsageError(f"{path}: holds no .yaml file")
    return found


@cache
def built_in_files() -> dict[str, Path]:
    # A built-in spec is named after its op, so that only the selected ones need parsing.
    return {file.stem: file for file in spec_files(BUILT_IN) if file.parent != MOTIFS}


def load(file: Path | Source) -> Spec:
    files, source = built_in_files().items(), read_source(file) if isinstance(file, Path) else file
    return load_spec(source, {op: f"opconform_reference.{f.parent.name}:{op}" for op, f in files})


def refuse_namesakes(specs: Iterable[Spec]) -> dict[str, Spec]:
    by_op: dict[str, Spec] = {}
    for spec in specs:
        other = by_op.setdefault(spec.op, spec).source.path
        if other.resolve() != spec.source.path.resolve():
            raise spec.source.error(("op",), f"the op {spec.op!r} is also defined in {other}")
    return by_op
