"""The digest of a subject on a backend: while it stays the same, outcomes can be compared."""

import json
import random
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path
from weakref import WeakKeyDictionary

import numpy as np
from opconform_specs import limits

from opconform.backends.backend import Backend
from opconform.errors import SpecError
from opconform.model.plan import CaseKey
from opconform.model.tensors import fingerprint
from opconform.model.vocabulary import CheckName
from opconform.presentations import store_presentations
from opconform.runner.stock import Stock
from opconform.spec.code import digest
from opconform.spec.definitions import module_code
from opconform.subjects.subject import Subject

# The generator is known by what it draws, so that a change to it costs only the ops that it
# touches. These are the first cases of each dtype, others from all over a default run, which draws
# them anyway, and a few of other seeds and later units.
_SAMPLE = (
    *((0, index) for index in (*range(48), *random.Random(0).sample(range(48, 1000), 96))),
    *((1 + index % 2, index) for index in random.Random(0).sample(range(2000), 16)),
)
# The code that decides a call, and the verdict on it.
_JUDGING = (
    "presentations/*.py",
    "oracle/*.py",
    "checks/inference.py",
    "checks/observations.py",
    "checks/rejection.py",
    "subjects/op/determined.py",
    "subjects/op/reference.py",
)
_LIMITS = {
    CheckName.GRADIENTS: limits.NO_RULE,
    CheckName.FORMS: (
        *limits.NO_RULE,
        *limits.NO_SUCH_FORM,
        *map(" ".join, limits.SELDOM_MAPPED.items()),
    ),
    CheckName.SCALE: limits.TOO_LARGE,
}

_of_drawn_cases: WeakKeyDictionary[Subject, str] = WeakKeyDictionary()


def digest_on(subject: Subject, backend: Backend, stock: Stock | None = None) -> str:
    """A hash of the cases, the expectations and the calls, but not of comments or layout."""
    of_ops = (backend.run, *backend.inferences)
    own_code = subject.check is not CheckName.VALUES  # its digest has the code that draws its cases
    takes = [task.takes for task in ((backend.task_for(subject.check),) if own_code else of_ops)]
    if subject not in _of_drawn_cases:
        _of_drawn_cases[subject] = _of_cases(
            stock or Stock(subject), _SAMPLE[:8] if own_code else _SAMPLE
        )
    own = (subject.digest(backend.dialect), _of_drawn_cases[subject])
    return digest(*own, json.dumps(takes), _of_harness(backend.driver))


def digest_of_limits(check: CheckName, backend: Backend) -> str:
    """A hash of the messages by which an exception is ``unsupported`` in a check."""
    return digest(*sorted(backend.unsupported), *sorted(_LIMITS.get(check, ())))


def _of_cases(stock: Stock, sample: Sequence[CaseKey]) -> str:
    texts = []
    for key in sample:
        with suppress(SpecError):  # which running the case reports
            case = stock.look_at(*key)
            texts.append(json.dumps([case.arguments, store_presentations(case)], default=_as_text))
    return digest(*texts)


def _as_text(value: object) -> str:
    return fingerprint(value) if isinstance(value, np.ndarray) else str(value)


@cache
def _of_harness(driver: str) -> str:
    root, patterns = Path(__file__).parents[1], (*_JUDGING, f"worker/drivers/{driver}.py")
    return digest(*(module_code(file) for each in patterns for file in sorted(root.glob(each))))
