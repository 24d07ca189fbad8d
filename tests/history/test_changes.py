from dataclasses import replace

import pytest
from hypothesis import given, settings, strategies as st

from opconform import Kind, Outcome, Status
from opconform.history.changes import changes
from opconform.model.finding import Finding
from opconform.model.outcome import (
    NOT_RUN,
    UNSTABLE,
    CaseOutcome,
    is_worse,
    read_outcomes,
    spell_outcomes,
)
from opconform.model.series import Series, nearest

FAILURES = st.builds(
    CaseOutcome,
    st.just(Outcome.FAILED),
    st.sampled_from(Kind),
    st.sampled_from(["nan->number", "full-types"]),
    st.booleans(),
    st.integers(-1074, 99),
    st.integers(1, 10**6),
    st.booleans(),
)
OTHERS = st.sampled_from([NOT_RUN, UNSTABLE, *read_outcomes("pusi(crash)(!accepts-invalid)")])


def series(outcomes, machine="cpu avx2", digest="d"):
    place = {"backend": "b", "op": "o", "dtype": "float32", "inference": "", "seed": 0}
    return Series(**place, machine=machine, digest=digest, build="", version="", outcomes=outcomes)


@settings(max_examples=100, derandomize=True, deadline=None)
@given(st.lists(st.tuples(FAILURES | OTHERS, st.integers(1, 12))))
def test_outcomes_read_as_they_were_written_and_none_is_worse_than_itself(runs):
    outcomes = [each for each, count in runs for _ in range(count)] + read_outcomes("p")
    assert read_outcomes(spell_outcomes(outcomes)) == outcomes
    assert not any(is_worse(each, each) for each in outcomes)


@pytest.mark.parametrize(
    ("before", "after", "worse"),
    [
        ("p", "u", True),
        ("p", "(!accepts-invalid)", True),
        ("u", "(value number->number 0 1)", True),
        ("i", "(error)", True),
        ("i", "(error onnx)", False),
        ("s", "(crash)", False),
        ("(error)", "u", False),
        ("(error)", "(crash)", True),
        ("(error)", "(!accepts-invalid)", False),
        ("(!accepts-invalid)", "(error)", True),
        ("(static-imprecise onnx)", "(static-shape onnx)", True),
        ("(static-shape onnx)", "(static-imprecise onnx)", False),
        ("(value number->number -9 4)", "(value number->number -6 16)", False),
        ("(value number->number -9 4)", "(value number->number -5 4)", True),
        ("(value number->number -9 4)", "(value number->number -9 17)", True),
        ("(value number->number 99 4)", "(value nan->number 99 1)", False),
        ("(value nan->number 99 1)", "(value number->number 99 2)", True),
    ],
)
def test_what_counts_as_worse(before, after, worse):
    assert is_worse(*read_outcomes(before + after)) is worse


def test_a_pass_that_comes_to_no_verdict_is_noticed():
    changed = changes([series("p3s")], [series("psip")], [], [])
    assert (changed.regressions, dict(changed.unchecked)) == ([], {("b", "o", "float32"): 2})


def test_the_nearest_kind_has_the_same_digest_then_the_device_then_the_instruction_sets():
    kinds = ["cuda avx2 avx512f fma", "cpu asimd", "cpu avx2 fma"]
    recorded = [*(series("p", kind) for kind in kinds), series("p", "cpu avx2 avx512f fma", "old")]
    assert [each.machine for each in nearest(recorded, "cpu avx2 avx512f fma", "d")] == [kinds[2]]
    assert nearest(recorded, kinds[0], "newer") == []


@pytest.mark.parametrize(("was", "worse"), [("~", 0), ("p", 1)], ids=["unstable", "passed"])
def test_an_invalid_call_that_crashes_at_times_may_return_if_it_was_unstable(was, worse):
    shown = {"backend": "b", "op": "o", "dtype": "float32", "trigger": "invalid=not-square"}
    shown |= {"symptom": "", "detail": "", "cases": 1}
    crash = Finding(**shown, kind=Kind.CRASH, status=Status.KNOWN, unstable=True)
    accepted = Finding(**shown, kind=Kind.ACCEPTS_INVALID, status=Status.NEW)
    after = replace(series("(!accepts-invalid)"), findings={accepted.id: (0,)})
    assert len(changes([series(was)], [after], [crash], [accepted]).regressions) == worse


@pytest.mark.parametrize(
    ("known", "found", "build", "worse"),
    [
        ("invalid=extreme-strides", "invalid=extreme-strides+intermittent", "", 0),
        ("empty+axis=0", "empty", "", 0),
        ("invalid=extreme-strides", "invalid=extreme-strides", "other", 1),
        ("invalid=extreme-strides", "invalid=extreme-kernel", "", 1),
        ("invalid=extreme-strides", "plain", "", 1),
        ("long", "long", "", 1),
    ],
)
def test_on_the_same_build_a_known_overrun_may_kill_a_case_that_it_had_spared(
    known, found, build, worse
):
    shown = {"backend": "b", "op": "o", "dtype": "float32", "kind": Kind.CRASH, "symptom": ""}
    old = Finding(**shown, trigger=known, detail="", cases=1, status=Status.KNOWN)
    new = replace(old, trigger=found, status=Status.NEW)
    after = replace(series("(crash)"), build=build, findings={new.id: (0,)})
    assert len(changes([series("p")], [after], [old], [new]).regressions) == worse


@pytest.mark.parametrize(
    ("before", "after", "limits", "worse", "unchecked"),
    [
        ("u", "(error)", "", 1, 0),
        ("p", "u", "", 1, 0),
        ("u", "(error)", "other", 0, 0),
        ("p", "u", "other", 0, 1),
        ("u", "(crash)", "other", 1, 0),
        ("p", "(error)", "other", 1, 0),
    ],
)
def test_a_change_of_our_own_limits_is_not_charged_to_the_framework(
    before, after, limits, worse, unchecked
):
    shown = {"backend": "b", "op": "o", "dtype": "float32", "trigger": "plain", "symptom": ""}
    found = Finding(**shown, detail="", cases=1, kind=Kind.ERROR, status=Status.NEW)
    now = replace(series(after), limits=limits, findings={found.id: (0,)})
    changed = changes([series(before)], [now], [], [found])
    assert (len(changed.regressions), changed.unchecked.total()) == (worse, unchecked)
