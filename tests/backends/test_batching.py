import pytest

from opconform.backends.batching import run_halving
from opconform.model.observation import Died, Hung, Raised, Refused, Returned


def compiler(failure, *culprits):
    """It takes numbers for calls, and fails on a model that has all the culprits."""

    def together(calls):
        if not set(culprits) <= set(calls):
            return [Returned([each]) for each in calls], None
        return ([None] * len(calls), failure("")) if calls[1:] else ([failure("")], None)

    return together


def kinds(observations):
    return [each.outputs[0] if isinstance(each, Returned) else type(each) for each in observations]


def test_an_exception_belongs_to_its_call():
    assert kinds(run_halving(range(5), compiler(Raised, 3))) == [0, 1, 2, Raised, 4]


def test_a_crash_belongs_to_its_call_and_ends_the_list():
    assert kinds(run_halving(range(5), compiler(Died, 1))) == [0, Died]


def test_a_hang_is_waited_for_only_in_the_whole_model_and_in_its_own_call():
    hung, attempt = [], compiler(Hung, 5)

    def counted(calls):
        hung.append(5 in calls)
        return attempt(calls)

    assert (kinds(run_halving(range(32), counted)), sum(hung)) == ([0, 1, 2, 3, 4, Hung], 2)


@pytest.mark.parametrize("failure", [Raised, Died, Hung])
def test_a_failure_of_no_single_call_is_kept(failure):
    assert kinds(run_halving(range(5), compiler(failure, 2, 4))) == [0, 1, failure, 3, 4]


def test_a_model_that_is_refused_or_of_invalid_calls_says_nothing_of_them():
    assert kinds(run_halving(range(3), compiler(Refused, 0, 2))) == [0, 1, 2]
    assert kinds(run_halving(range(3), compiler(Raised, 0, 2), valid=False)) == [0, 1, 2]
