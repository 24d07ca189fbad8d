"""What the commands that take one case print."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import asdict
from typing import TYPE_CHECKING

from opconform.cli.terminal import MOST_ROWS, show_rows
from opconform.text import counted, one_line

if TYPE_CHECKING:
    from opconform import BisectResult, CachedRelease, CaseResult, NodeResult, ReplayResult


def _show_verdict(result: ReplayResult | CaseResult) -> None:
    outcome = f"{result.outcome} ({result.kind})" if result.kind else result.outcome
    detail = f": {result.detail}" if result.detail else ""
    print(one_line(f"{result.backend} {result.version}: {outcome}{detail}"))


def show_replay(result: ReplayResult) -> None:
    _show_verdict(result)
    if result.kind and result.recorded not in (None, result.kind):
        print(f"The recorded kind of failure is {result.recorded}.")


def show_case(result: CaseResult) -> None:
    if result.nodes:
        _show_nodes(result.nodes)
    if result.unreached:
        print(
            f"{counted(result.unreached, 'further node')}: in branches that the inputs do not take"
        )
    for remark in result.remarks:
        print(one_line(remark))
    _show_verdict(result)
    held = f"a case of {result.op}" if result.op else "the whole model as a case"
    print(f"{result.file} holds {held}, for replay and bisect.")


def _show_nodes(nodes: Sequence[NodeResult]) -> None:
    outcomes = Counter(node.outcome for node in nodes)
    counts = ", ".join(f"{n:,} {outcome}" for outcome, n in outcomes.items())
    share = 100 * sum(node.checked for node in nodes) // len(nodes)
    print(f"{counted(len(nodes), 'node')}: {counts}; {share}% were checked\n")
    unchecked = defaultdict(list)
    for node in nodes:
        if not node.checked:
            unchecked[node.operator, node.detail].append(node.name)
    if unchecked:
        rows = [
            {"not checked": operator, "nodes": len(names), "first": names[0], "why": why}
            for (operator, why), names in unchecked.items()
        ]
        show_rows(list(rows[0]), rows)
        print()
    if wrong := [asdict(node) | {"wrong node": node.name} for node in nodes if node.kind]:
        grave = [each for each in wrong if each["kind"] != "accuracy"]
        slight = [each | {"kind": "minor"} for each in wrong if each["kind"] == "accuracy"]
        show_rows(["wrong node", "operator", "kind", "detail"], grave + slight[:MOST_ROWS])
        print()


def show_bisection(result: BisectResult) -> None:
    rows = [asdict(each) | {result.package: each.version} for each in result.timeline]
    hashes = ["output"] if any(each.output for each in result.timeline) else []
    show_rows([result.package, "state", *hashes, "detail"], rows)
    print()
    for each in result.boundaries:
        if each.detail:
            place = f"after {each.before}, by {each.after}; {each.detail}"
        else:
            place = f"in {each.after}; the release before is {each.before}"
        change = "inconclusive: it changes" if each.change == "inconclusive" else each.change
        print(one_line(f"{result.package}: {change} {place}."))
        if each.also_changed and each.change != "inconclusive":
            print(f"  Also changed there: {'; '.join(each.also_changed)}.")
    if not result.boundaries:
        found = "no change" if result.change == "none" else result.change
        print(one_line(f"{result.package}: {found}: {result.detail}."))


def show_cache(cached: Sequence[CachedRelease], *, cleared: bool) -> None:
    rows = [
        asdict(each) | {"package": each.package or "(unfinished)", "MB": round(each.size / 1e6)}
        for each in cached
    ]
    if rows:
        show_rows(["package", "version", "python", "MB", "folder"], rows)
    print(f"{counted(len(cached), 'environment')} {'removed' if cleared else 'in the cache'}")
