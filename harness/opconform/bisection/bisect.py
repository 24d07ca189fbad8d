"""Names the release at which a case broke, was fixed or changed."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from os import PathLike
from pathlib import Path

from opconform import defaults
from opconform.backends.registry import Registry
from opconform.bisection import search
from opconform.bisection.proof import Trials
from opconform.bisection.trials import Bench, State, Trial
from opconform.errors import require_positive
from opconform.releases.indexes import users_indexes
from opconform.releases.install import Installer
from opconform.releases.listing import Listing
from opconform.releases.packages import packages_for
from opconform.runner.case_files import open_case


class Change(StrEnum):
    """What happened to a case from one release to a later one."""

    BROKE = "broke"
    FIXED = "fixed"
    CHANGED = "changed"
    NONE = "none"
    INCONCLUSIVE = "inconclusive"


@dataclass(frozen=True, kw_only=True)
class Boundary:
    """Two releases that differ, with none between them that could be tested.

    Attributes:
        change: ``inconclusive`` if the difference may come from other packages.
        also_changed: The other packages whose versions differ in the two environments.
        detail: What keeps ``after`` from being the certain cause, if anything does.
    """

    change: Change
    before: str
    after: str
    also_changed: tuple[str, ...]
    detail: str = ""


@dataclass(frozen=True, kw_only=True)
class BisectResult:
    """The result of `bisect`. ``change``, ``before`` and ``after`` are the last boundary's.

    Attributes:
        untested: The releases that were tried, and could not be installed or take the case.
        backend: With the opset that an ONNX case was built at.
        timeline: The releases that were tried, from old to new.
        installed: How many environments were built, and not found in the cache.
        detail: Why no single release is named.
    """

    change: Change
    before: str | None
    after: str | None
    untested: tuple[str, ...]
    package: str
    backend: str
    boundaries: tuple[Boundary, ...]
    timeline: tuple[Trial, ...]
    installed: int
    detail: str

    @property
    def exit_code(self) -> int:
        return 3 if self.change is Change.INCONCLUSIVE else 0


def bisect(
    file: str | PathLike[str],
    first: str,
    last: str,
    *,
    backend: str | None = None,
    scan: bool = False,
    changed: bool = False,
    package: str | None = None,
    with_packages: Sequence[str] = (),
    index_url: str | None = None,
    pre: bool = False,
    specs: Sequence[str | PathLike[str]] = (),
    plugins: Sequence[str | PathLike[str]] = (),
    timeout: float = defaults.TIMEOUT,
    progress: Callable[[str], None] = lambda _: None,
) -> BisectResult:
    """Search the releases from ``first`` to ``last``, each in a cached environment of its own.

    With ``scan`` every release is tried. With ``changed`` outputs are compared with each other,
    bit for bit, and not with the reference. ``progress`` gets a line for each step.
    """
    require_positive(timeout=timeout)
    case, registry = open_case(Path(file), specs), Registry(plugins)
    target = case.suited(registry[backend or case.backend])
    packages, indexes = packages_for(target, package, with_packages), users_indexes(index_url)
    listing = Listing(packages.bisected, indexes, progress)
    releases = listing.between(first, last, pre=pre)
    halvings = (len(releases) - 2).bit_length()
    tries = len(releases) if scan else 2 + halvings
    progress(f"{len(releases)} releases of {packages.bisected}; about {tries} will be tried")
    installer = Installer(packages, indexes, progress)
    bench = Bench(case, releases, installer, changed, timeout, progress)
    trials = own = Trials(bench, target)
    ends = search.testable_ends(len(releases), own.mark)
    if opsets := {opset for end in ends or () if (opset := own.attempts[end].opset)}:
        trials = own.at_opset(registry, min(opsets))
        ends = search.testable_ends(len(releases), trials.mark)
    trials.seek(ends or ())
    if scan:
        trials.seek([each for each in range(len(releases)) if trials.mark(each)])
    ends = search.testable_ends(len(releases), trials.mark)
    pairs: list[search.Pair] = []
    if scan:
        pairs = search.every_boundary(len(releases), trials.mark)
    elif ends and trials.mark(ends[0]) != trials.mark(ends[1]):
        pairs = [search.boundary(*ends, trials.mark)]
    result = _result(trials, listing, pairs, ends, scan=scan)
    own_marks = {own.mark(each) for each in own.attempts} - {None}
    if result.change is Change.NONE and len(own_marks) > 1:
        detail = "they differ at their own newest opsets, so try a later --from"
        return replace(result, detail=f"{result.detail}; {detail}")
    return result


def _boundary(trials: Trials, listing: Listing, low: int, high: int) -> Boundary:
    before, after = trials.trial(low), trials.trial(high)
    changes = {State.BAD: Change.BROKE, State.GOOD: Change.FIXED, State.RAN: Change.CHANGED}
    doubt = trials.doubt(low, high)
    reasons = [doubt] if doubt else []
    old, new = (trials.bench.releases[end].version.public for end in (low, high))
    if gap := [trials.trial(each).version for each in range(low + 1, high)]:
        reasons.append(f"{', '.join(gap)} could not be tested")
    elif yanked := listing.yanked(f">{old},<{new}"):
        reasons.append(f"{yanked} was yanked, and is tried only as --from or --to")
    return Boundary(
        change=Change.INCONCLUSIVE if doubt else changes[after.state],
        before=before.version,
        after=after.version,
        also_changed=trials.others_changed(low, high),
        detail="; ".join(reasons),
    )


def _result(
    trials: Trials,
    listing: Listing,
    pairs: Sequence[search.Pair],
    ends: search.Pair | None,
    *,
    scan: bool,
) -> BisectResult:
    releases, sides = trials.bench.releases, sorted({end for pair in pairs for end in pair})
    if sides:
        trials.bench.say("Confirming both sides")
    unsteady = [str(releases[end].version) for end in sides if not trials.repeats(end)]
    boundaries = () if unsteady else tuple(_boundary(trials, listing, *pair) for pair in pairs)
    change, detail = Change.INCONCLUSIVE, ""
    if boundaries:
        change, detail = boundaries[-1].change, boundaries[-1].detail
    elif unsteady:
        detail = f"the result of {' and '.join(unsteady)} was another when it was run again"
    elif ends is None:
        detail = "fewer than two of the releases could be tested"
    else:
        old, new = (trials.trial(end) for end in ends)
        alike = "give the same output" if old.output else f"are {old.state}"
        which = "all releases tested from {} to {}" if scan else "both {} and {}"
        detail = f"{which.format(old.version, new.version)} {alike}"
        if ends == (0, len(releases) - 1):
            change = Change.NONE
        else:
            detail += ", and those outside them could not be tested"
    timeline = tuple(trials.trial(position) for position in sorted(trials.attempts))
    return BisectResult(
        change=change,
        before=boundaries[-1].before if boundaries else None,
        after=boundaries[-1].after if boundaries else None,
        untested=tuple(each.version for each in timeline if each.mark is None),
        package=releases[0].package,
        backend=trials.backend.name,
        boundaries=boundaries,
        timeline=timeline,
        installed=trials.bench.installer.installed,
        detail=detail,
    )
