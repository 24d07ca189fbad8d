"""The subjects on offer: the built-in ops and motifs, and a user's, which replace namesakes."""

import fnmatch
import glob
import runpy
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cache, cached_property
from os import PathLike
from pathlib import Path

from opconform_specs.native_names import answers_to

from opconform.errors import SpecError, UsageError, describe, unknown
from opconform.model.plan import check_of
from opconform.model.vocabulary import DERIVED, OF_OPS, THEN, CheckName
from opconform.spec.dialects import DIALECTS
from opconform.spec.files import MOTIFS, built_in_files, load, refuse_namesakes, spec_files
from opconform.spec.motifs import holds_motifs, load_motifs
from opconform.spec.source import Source, read_source
from opconform.spec.spec import Spec
from opconform.subjects.derived import Derived
from opconform.subjects.forms.subject import Forms
from opconform.subjects.gradient.subject import Gradients
from opconform.subjects.graph.motif import Motif
from opconform.subjects.graph.signature import Signature
from opconform.subjects.op.subject import Op
from opconform.subjects.scale.subject import Scale
from opconform.subjects.subject import Subject

_DERIVED: dict[CheckName, type[Gradients | Forms | Scale]] = {
    each.check: each for each in (Gradients, Forms, Scale)
}


class Catalogue:
    """Finds subjects by name or pattern. A built-in spec is parsed only once it is asked for.

    Each path is a spec, a file of motifs, a folder of those, or a Python file with a list
    ``SUBJECTS``.

    Attributes:
        own: The user's subjects.
        ops: The names of all but the motifs.
    """

    def __init__(self, paths: Sequence[str | PathLike[str]] = ()) -> None:
        code = [Path(path) for path in paths if Path(path).suffix.lower() == ".py"]
        files = (file for path in map(Path, paths) if path not in code for file in spec_files(path))
        self.own: dict[str, Subject] = {each.name: each for file in code for each in _defined(file)}
        sources = list(map(read_source, {file.resolve(): file for file in files}.values()))
        specs = refuse_namesakes(load(each) for each in sources if not holds_motifs(each))
        self.own |= {op: Op(spec) for op, spec in specs.items()}
        self.ops = sorted({*built_in_files(), *self.own})
        self._signatures: dict[str, Signature] = {}
        self._own_motifs = self._motifs_in(filter(holds_motifs, sources))
        self.own |= self._own_motifs

    @cached_property
    def motifs(self) -> dict[str, Motif]:
        return self._motifs_in(_built_in_motifs()) | self._own_motifs

    def signature(self, op: str) -> Signature:
        """An op as graphs call it. Raises `UsageError` if there is no spec of that name."""
        if op not in self._signatures:
            if op not in self.ops or not isinstance(subject := self[op], Op):
                raise UsageError(unknown("op", op, self.ops))
            self._signatures[op] = Signature(subject)
        return self._signatures[op]

    def _motifs_in(self, sources: Iterable[Source]) -> dict[str, Motif]:
        found: dict[str, Motif] = {}
        for spec in (each for source in sources for each in load_motifs(source)):
            motif = Motif(spec, self.signature)
            if (other := found.setdefault(motif.name, motif)) is not motif:
                raise spec.error(f"the motif {spec.name!r} is also defined in {other.place()}")
        return found

    def __getitem__(self, name: str) -> Subject:
        if (check := check_of(name)) is CheckName.GRAPHS and name in self.motifs:
            return self.motifs[name]
        if check in DERIVED:
            if isinstance(found := self.derived(check, op := name.partition(".")[2]), str):
                raise UsageError(f"{op} has no {check} to check: {found}")
            return found
        if name not in self.ops:
            raise UsageError(unknown("op", name, self.ops))
        return self.own.get(name) or _built_in(name)

    def derived(self, check: CheckName, op: str) -> Derived | str:
        """The subject of an op's gradients, forms or sizes, or the reason why it has none."""
        subject = self[op]
        return _derived(check, subject) if isinstance(subject, Op) else "it has no spec"

    def spec(self, op: str) -> Spec | None:
        """The spec of an op, or None if the catalogue has no op of that name."""
        subject = self[op] if op in self.ops else None
        return subject.spec if isinstance(subject, Op) else None

    def select(self, patterns: Sequence[str], checks: Collection[CheckName] = OF_OPS) -> list[str]:
        """The subjects of some checks that match any of the glob patterns; all, given none."""
        chosen: set[str] = set()
        for pattern in patterns or ["*"]:
            ops = (
                self._natively(pattern)
                if ":" in pattern
                else fnmatch.filter(self.ops, pattern.lower())
            )
            motifs = self._motifs_for(pattern.lower(), ops) if CheckName.GRAPHS in checks else []
            plain = ops if set(OF_OPS).intersection(checks) else ()
            if not (found := [*plain, *motifs, *self._derived_for(pattern.lower(), ops, checks)]):
                raise UsageError(self._no_match(pattern, ops, checks))
            chosen.update(found)
        return sorted(chosen)

    def select_one(self, op: str) -> str:
        """Our name of the one op that a name or a pattern stands for."""
        names = self.select([op])
        if len(names) > 1 and ":" in op and not glob.has_magic(op):
            names = self._meant_by(op, names)
        if len(names) > 1:
            raise UsageError(f"{op} names several ops: {', '.join(names[:12])}")
        return names[0]

    def _meant_by(self, native: str, callers: list[str]) -> list[str]:
        """Of the ops that make a native call, its namesake, or else those that make no other."""
        dialect, _, name = (part.strip().lower() for part in native.partition(":"))
        letters = name.rpartition(".")[2].replace("_", "")
        if namesakes := [op for op in callers if op.replace("_", "") == letters]:
            return namesakes
        specs = filter(None, map(self.spec, callers))
        return [spec.op for spec in specs if len(spec.native_names[dialect]) == 1] or callers

    def _derived_for(
        self, pattern: str, ops: Collection[str], checks: Collection[CheckName]
    ) -> Iterator[str]:
        """The derived subjects of some ops, or those that ``gradients.det`` names."""
        for check in (each for each in DERIVED if each in checks):
            named = fnmatch.filter(self.ops, pattern.removeprefix(f"{check}."))
            subjects = (self.derived(check, op) for op in {*ops, *named})
            yield from (each.name for each in subjects if isinstance(each, Derived))

    def _motifs_for(self, pattern: str, ops: Collection[str]) -> list[str]:
        """The motifs of a name, those that call one of the ops, or all that ``a>b`` names."""
        return [
            name
            for name, motif in self.motifs.items()
            if fnmatch.filter((name, motif.spec.name), pattern)
            or motif.op_names.intersection(ops)
            or motif.op_names.issuperset(pattern.split(THEN))
        ]

    def _no_match(self, pattern: str, ops: Collection[str], checks: Collection[CheckName]) -> str:
        if ops and CheckName.GRAPHS in checks:
            return f"no motif calls {pattern}"
        if ops:
            return (
                f"{min(ops)} has no {min(checks)} to check: {self.derived(min(checks), min(ops))}"
            )
        if (check := check_of(pattern.lower())) in DERIVED and check not in checks:
            return f"{pattern} names no op; add --check {check}"
        # The motifs themselves would load the specs of all their ops, which takes seconds.
        names = [spec.name for source in _built_in_motifs() for spec in load_motifs(source)]
        names += [each.spec.name for each in self._own_motifs.values()]
        if CheckName.GRAPHS in checks:
            return unknown("op or motif", pattern, [*self.ops, *names])
        bare = pattern.lower().removeprefix(f"{CheckName.GRAPHS}.")
        if fnmatch.filter(names, bare) or (THEN in bare and set(bare.split(THEN)) <= {*self.ops}):
            return f"{pattern} names motifs, and no op; add --check graphs"
        return unknown("op", pattern, self.ops)

    def _natively(self, pattern: str) -> list[str]:
        dialect, _, wanted = (part.strip() for part in pattern.partition(":"))
        if (dialect := dialect.lower()) not in DIALECTS:
            raise UsageError(unknown("dialect", dialect, DIALECTS))
        specs = filter(None, map(self.spec, self.ops))
        names = {spec.op: spec.native_names.get(dialect, ()) for spec in specs}
        matches = [op for op in names if any(answers_to(name, wanted) for name in names[op])]
        if not matches:
            known = sorted({name.rpartition(".")[2] for each in names.values() for name in each})
            raise UsageError(unknown(f"{dialect} op", wanted, known))
        return matches


@cache
def built_in() -> Catalogue:
    """The catalogue with no subject of a user's."""
    return Catalogue()


@cache
def _built_in(op: str) -> Op:
    return Op(load(built_in_files()[op]))


@cache
def _derived(check: CheckName, op: Op) -> Derived | str:
    kind = _DERIVED[check]
    return kind.why_not(op) or kind(op)


@cache
def _built_in_motifs() -> list[Source]:
    return list(map(read_source, spec_files(MOTIFS)))


def _defined(file: Path) -> list[Subject]:
    try:
        return list(runpy.run_path(str(file))["SUBJECTS"])
    except (Exception, SystemExit) as error:
        wanted = "a Python file under --specs must define a list SUBJECTS"
        raise SpecError(f"{file}: {wanted}, and this one gave {describe(error)}") from None
