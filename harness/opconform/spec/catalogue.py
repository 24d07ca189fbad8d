"""The ops on offer: the built-in specs, and a user's own, which replace their namesakes."""

from collections.abc import Iterable, Sequence
from fnmatch import fnmatchcase
from functools import cache
from os import PathLike
from pathlib import Path

import opconform_specs

from opconform.errors import UsageError, unknown
from opconform.spec.dialects import DIALECTS
from opconform.spec.loader import load_spec
from opconform.spec.native import answers_to, native_names
from opconform.spec.spec import Spec

BUILT_IN = Path(opconform_specs.__file__).parent


def spec_files(path: Path) -> list[Path]:
    """The file itself, or the YAML files anywhere below a folder, hidden ones apart."""
    if path.is_file():
        return [path]
    if not path.exists():
        raise UsageError(f"{path}: no such file or folder")
    found = sorted(
        file
        for file in path.rglob("*")
        if file.suffix.lower() in (".yaml", ".yml")
        and not any(part.startswith(".") for part in file.relative_to(path).parts)
    )
    if not found:
        raise UsageError(f"{path}: holds no .yaml file")
    return found


@cache
def _built_in_files() -> dict[str, Path]:
    # A built-in spec is named after its op, so that only the selected ones need parsing.
    return {file.stem: file for file in spec_files(BUILT_IN)}


def load(path: Path) -> Spec:
    files = _built_in_files().items()
    return load_spec(path, {op: f"opconform_reference.{f.parent.name}:{op}" for op, f in files})


@cache
def _built_in(op: str) -> Spec:
    return load(_built_in_files()[op])


def refuse_namesakes(specs: Iterable[Spec]) -> dict[str, Spec]:
    by_op: dict[str, Spec] = {}
    for spec in specs:
        other = by_op.setdefault(spec.op, spec).source.path
        if other.resolve() != spec.source.path.resolve():
            raise spec.source.error(("op",), f"the op {spec.op!r} is also defined in {other}")
    return by_op


class Catalogue:
    def __init__(self, folders: Sequence[str | PathLike[str]] = ()) -> None:
        files = (file for folder in folders for file in spec_files(Path(folder)))
        self.own = refuse_namesakes(map(load, files))
        self.ops = sorted({*_built_in_files(), *self.own})

    def __getitem__(self, op: str) -> Spec:
        if op not in self.ops:
            raise UsageError(unknown("op", op, self.ops))
        return self.own.get(op) or _built_in(op)

    def select(self, patterns: Sequence[str]) -> list[str]:
        """The ops that match any of the glob patterns; all of them, given none."""
        chosen: set[str] = set()
        for pattern in patterns or ["*"]:
            chosen.update(self._natively(pattern) if ":" in pattern else self._by_name(pattern))
        return sorted(chosen)

    def _by_name(self, pattern: str) -> list[str]:
        matches = [op for op in self.ops if fnmatchcase(op, pattern.lower())]
        if not matches:
            raise UsageError(unknown("op", pattern, self.ops))
        return matches

    def _natively(self, pattern: str) -> list[str]:
        dialect, _, wanted = (part.strip() for part in pattern.partition(":"))
        if (dialect := dialect.lower()) not in DIALECTS:
            raise UsageError(unknown("dialect", dialect, DIALECTS))
        names = {op: native_names(self[op]).get(dialect, ()) for op in self.ops}
        matches = [op for op in self.ops if any(answers_to(name, wanted) for name in names[op])]
        if not matches:
            known = sorted({name.rpartition(".")[2] for each in names.values() for name in each})
            raise UsageError(unknown(f"{dialect} op", wanted, known))
        return matches
