"""Puts findings that share a cause into one defect, and keeps the reason for each.

No key finds the causes, so findings are joined pair by pair, on the strongest evidence first.
Evidence against a join holds for the whole of both groups, so no chain of joins gets round it.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from functools import cache
from itertools import combinations, product, starmap
from typing import TypeVar

from opconform.backends.table import BACKENDS
from opconform.history.general import of_a_general_cause, signs_of
from opconform.model.finding import Finding
from opconform.model.severity import HALVES
from opconform.model.traits import LONG, Magnitude, conflicting
from opconform.model.triggers import (
    BY,
    CAUSE,
    INVALID,
    MAGNITUDES,
    OTHER_OP,
    PLAIN,
    SEQUENCE_TAGS,
    VIEWS,
)
from opconform.model.vocabulary import OF_VALUES, THEN, CheckName, Kind
from opconform.model.wording import gist

Link = tuple[Finding, Finding, str]
K = TypeVar("K", bound=Hashable)

_REJECTIONS = (Kind.ACCEPTS_INVALID, Kind.LATE_REJECTION)
_SAME_TRIGGER = "has the same op, trigger and symptom as"
_LOW, _HIGH = {Magnitude.TINY, Magnitude.SMALLEST}, {Magnitude.LARGE, Magnitude.LARGEST}
_OF_SHAPES = (Kind.SHAPE, Kind.STATIC_SHAPE)
# In a class of findings that all share a cause, each is offered to the first few only.
_MOST_OFFERS = 4
# Two shrunk cases within this factor of each other start to fail at about the same length.
_SIMILAR_LENGTHS = 4


class Group:
    """Some findings, and the links that have joined them."""

    def __init__(self, finding: Finding) -> None:
        self.findings, self.links = [finding], list[Link]()
        self._places = {(finding.cell, finding.op, finding.form, _signature(finding))}
        self._passes = {finding.traits.passes} - {()}
        self._patterns = {finding.traits.pattern}
        self._answers = set(_answers(finding))
        # The sorts of sign that all its findings have, and those by which some were joined.
        self._signs, self._general = {each.reason for each in signs_of(finding)}, set[str]()

    def contradicts(self, other: "Group") -> bool:
        """Whether the run split one off from the other, or their passes or wrong values differ."""
        # A general cause shows in nearly every op, and would take in all their other defects.
        if not self._general | other._general <= self._signs & other._signs:
            return True
        if any(set(a).isdisjoint(b) for a, b in product(self._passes, other._passes)):
            return True
        patterns = product(self._patterns, other._patterns)
        if not self._places.isdisjoint(other._places) or any(starmap(conflicting, patterns)):
            return True
        return any((question, not answer) in self._answers for question, answer in other._answers)

    def absorb(self, other: "Group", link: Link) -> None:
        self.findings += other.findings
        self.links += [*other.links, link]
        self._places |= other._places
        self._passes |= other._passes
        self._patterns |= other._patterns
        self._answers |= other._answers
        self._signs &= other._signs
        self._general |= other._general | (self._signs & {link[2]})


def groups_of(findings: Iterable[Finding]) -> list[Group]:
    """The findings by cause. The result depends on no status, and not on their order."""
    ordered = sorted(findings, key=lambda each: (len(each.tags), each.id))
    groups = {each.id: Group(each) for each in ordered}
    for link in _links(ordered):
        small, large = sorted((groups[link[0].id], groups[link[1].id]), key=lambda g: len(g.links))
        if small is not large and not large.contradicts(small):
            large.absorb(small, link)
            groups |= dict.fromkeys((each.id for each in small.findings), large)
    return list(dict.fromkeys(groups.values()))


def _links(findings: Sequence[Finding]) -> Iterator[Link]:
    """The pairs that evidence joins, the strongest first. Each reason reads both ways."""

    def sharing(keys: Callable[[Finding], Iterable[Hashable]]) -> Iterable[list[Finding]]:
        return _classes(findings, keys).values()

    def joined(keys: Callable[[Finding], Iterable[Hashable]], reason: str) -> Iterator[Link]:
        for alike in sharing(keys):
            for position, each in enumerate(alike):
                yield from ((one, each, reason) for one in alike[: min(position, _MOST_OFFERS)])

    yield from joined(_by_message, "raises the same message as")
    yield from joined(_by_broken_rule, "lets the same broken rule through as")
    yield from joined(_by_overlap, "lets the same overlap through as")
    for (_, sign), signed in _classes(findings, signs_of).items():
        alike = of_a_general_cause(sign, signed)
        yield from ((alike[0], each, sign.reason) for each in alike[1:])
    # A cause that was split off finds its own like in the other dtypes first.
    for keys in (_by_trigger_and_pattern, _by_trigger):
        yield from joined(keys, _SAME_TRIGGER)
    by_id = {each.id: each for each in findings}
    for each in findings:
        for other in filter(None, map(by_id.get, each.traits.replays)):
            yield each, other, "fails on the same case, but for its dtype, as"
    for of_op in sharing(lambda each: [each.op]):
        # One finding stands for those that differ only in dtype and mode.
        unlike = {(_signature(f), f.traits.pattern, f.traits.magnitude): f for f in of_op[::-1]}
        for pair in combinations(reversed(unlike.values()), 2):
            if reason := _in_one_op(*pair):
                yield *pair, reason
    for alike in sharing(lambda each: [(each.op, each.tags, _manner(each))]):
        # One error is gross in a precise dtype and slight in a coarse one. Both in one are two.
        if len({each.cell for each in alike}) == len(alike) and alike[0].kind in OF_VALUES:
            yield from ((alike[0], each, _SAME_TRIGGER) for each in alike[1:])
    for alike in sharing(_by_graph_failure):
        yield from ((*pair, why) for pair in combinations(alike, 2) if (why := _in_graphs(*pair)))
    yield from joined(_by_native_op, "has the same native op, trigger and symptom as")
    yield from joined(_by_kindred_op, "has a kindred native op, and the trigger and symptom, of")


def _classes(
    findings: Sequence[Finding], keys: Callable[[Finding], Iterable[K]]
) -> dict[tuple[object, K], list[Finding]]:
    """The findings that share a key, within one framework and one way of calling it."""
    classes = defaultdict[tuple[object, K], list[Finding]](list)
    for each in findings:
        for key in keys(each):
            classes[(_framework(each.backend), _way(each)), key].append(each)
    return classes


def _by_message(finding: Finding) -> Iterator[Hashable]:
    """A message may be that of a common check, so the calls must have something else in common."""
    if finding.kind is Kind.ERROR:
        yield gist(finding.detail), _native(finding)
        for shared in (finding.op, *sorted(_tags(finding) or [PLAIN])):
            yield gist(finding.detail), shared


def _by_broken_rule(finding: Finding) -> Iterator[Hashable]:
    for tag in finding.tags if finding.kind in _REJECTIONS else ():
        if tag.startswith(INVALID):
            yield finding.kind, finding.symptom, tag


def _by_overlap(finding: Finding) -> Iterable[Hashable]:
    """One check of overlaps serves all ops, so a view that escapes it is one defect."""
    return finding.tags.intersection(VIEWS) if finding.kind is Kind.VALUE else ()


def _by_graph_failure(finding: Finding) -> Iterator[Hashable]:
    if finding.motif:
        yield _manner(finding), gist(finding.detail) if finding.kind is Kind.ERROR else ""


def _by_trigger(finding: Finding) -> Iterator[Hashable]:
    if finding.kind is not Kind.ERROR:
        yield finding.op, _signature(finding)


def _by_trigger_and_pattern(finding: Finding) -> Iterator[Hashable]:
    return ((key, finding.trigger, finding.traits.pattern) for key in _by_trigger(finding))


def _by_native_op(finding: Finding) -> Iterator[Hashable]:
    if finding.kind is not Kind.ERROR:
        yield _native(finding), _tags(finding), _manner(finding), _gross(finding)


def _by_kindred_op(finding: Finding) -> Iterator[Hashable]:
    """Ops such as `MaxPool` and `LpPool` share a word, and the code that treats a corner."""
    corner = finding.tags - {PLAIN, *MAGNITUDES}
    if corner and finding.kind not in (Kind.ERROR, *_REJECTIONS) and len(_native(finding)) == 1:
        [name] = _native(finding)
        for word in re.findall("[A-Za-z][a-z]{3,}", name.rpartition(".")[2]):
            yield word.lower(), _tags(finding), _manner(finding)


def _answers(finding: Finding) -> Iterator[tuple[Hashable, bool]]:
    """Yes-or-no questions on a finding's wrong values, answered. One cause gives one answer."""
    if finding.kind not in OF_VALUES:
        return
    if "magnitude" in finding.tags and not finding.traits.pattern:
        # A complex kernel meets the ends of the format in formulas of its own.
        yield "complex", finding.dtype.startswith("complex")
    elif finding.kind is Kind.VALUE and finding.tags.isdisjoint(MAGNITUDES):
        yield finding.cell, finding.traits.gross


def _gross(finding: Finding) -> bool:
    return finding.kind is not Kind.ACCURACY and finding.traits.gross


@cache
def _framework(backend: str) -> tuple[object, ...]:
    """A backend without its mode, and whose kernels that mode uses."""
    mode, _, options = backend.partition("@")
    return mode.partition(":")[0], options, BACKENDS[mode].engines if mode in BACKENDS else ()


def _way(finding: Finding) -> str:
    """The call form or the check of a finding, if any. All derivatives may come of one rule."""
    return finding.form and (finding.form if finding.check is CheckName.FORMS else finding.check)


def _signature(finding: Finding) -> tuple[object, ...]:
    own = frozenset(tag for tag in finding.tags if not tag.startswith(CAUSE))
    return finding.kind, finding.symptom, own


def _manner(finding: Finding) -> tuple[str, str]:
    """A finding's kind and symptom, with wrong values of any size as one kind."""
    return Kind.VALUE if finding.kind in OF_VALUES else finding.kind, finding.symptom


def _native(finding: Finding) -> frozenset[str]:
    """The functions that it calls. Those for one, two and three dimensions count as one."""
    names = finding.traits.natives or (finding.op,)
    return frozenset(re.sub(r"_?\d[dD]", "", name) for name in names)


def _tags(finding: Finding) -> frozenset[str]:
    """What it needs: an option whatever its value, and an infinity as the largest magnitude."""
    tags = (tag for tag in finding.tags - {PLAIN, *SEQUENCE_TAGS} if not tag.startswith(CAUSE))
    options = (tag if tag.startswith((INVALID, BY)) else re.sub("=.*", "=", tag) for tag in tags)
    return frozenset("magnitude" if tag == "inf" else tag for tag in options)


def _in_graphs(one: Finding, other: Finding) -> str:
    """Why two graphs that fail in one manner have one cause. Or nothing."""
    if one.motif == other.motif and one.tags - {OTHER_OP} == other.tags - {OTHER_OP}:
        return "fails alike on the same variation of a motif as"
    fewer, more = sorted((Counter(each.op.split(THEN)) for each in (one, other)), key=Counter.total)
    same_pass = one.traits.passes and one.traits.passes == other.traits.passes
    akin = one.motif == other.motif or fewer == more
    if fewer <= more and (same_pass or (akin and _tags(one) <= _tags(other))):
        return "fails alike on the same ops, or on some of them, as"
    return ""


def _in_one_op(one: Finding, other: Finding) -> str:
    """Why two findings of one op, with other triggers or symptoms, have one cause. Or nothing."""
    fewer, more = sorted((_tags(one), _tags(other)), key=len)
    kinds, pair = {one.kind, other.kind}, (one, other)
    if kinds == {Kind.ERROR} or not fewer <= more:
        return ""
    values, same_needs = kinds <= set(OF_VALUES), fewer == more
    if values and not any(map(_gross, pair)) and one.traits.pattern == other.traits.pattern:
        return "is slightly off in the same op as"
    if kinds == set(_OF_SHAPES) and same_needs:
        return "shows the same wrong shape, in the run or in inference, as"
    shorter, longer = sorted(each.traits.elements for each in pair)
    if values and same_needs and shorter > LONG and longer <= _SIMILAR_LENGTHS * shorter:
        return "starts at about the same length as"
    alike = _manner(one) == _manner(other) and _gross(one) == _gross(other)
    in_half = values and {one.dtype, other.dtype} <= set(HALVES)
    if alike and in_half and all(tag.endswith("=") for tag in more):
        return "goes wrong in half precision in the same op as"
    magnitudes = {each.traits.magnitude for each in pair}
    # A finding that needs nothing special shares that with any other, so it tells nothing.
    if not fewer or (magnitudes & _LOW and magnitudes & _HIGH):
        return ""
    if alike and (more - fewer).isdisjoint(MAGNITUDES):
        return "has the symptom, and the core of the trigger, of"
    # With another symptom, the corner has to be the very same.
    same_values = ("inf" in one.tags) == ("inf" in other.tags) and (
        "magnitude" not in one.tags or len(magnitudes) == 1
    )
    rare = sum(tag.endswith("=") for tag in more) > 1
    if same_needs and same_values and (values or rare):
        return "needs the same values and options as"
    return ""
