import textwrap
from contextlib import ExitStack, closing
from functools import cache

import pytest

from opconform.backends.process import Worker
from opconform.backends.registry import BACKENDS
from opconform.case import Case
from opconform.compare.examiner import Examiner
from opconform.spec.catalogue import Catalogue


@pytest.fixture(scope="session")
def catalogue():
    return Catalogue()


@pytest.fixture(scope="session")
def worker():
    """The worker of a real backend, started on first use and shared."""
    with ExitStack() as stack:
        yield cache(lambda name: stack.enter_context(closing(Worker(BACKENDS[name], None, 30))))


@pytest.fixture
def examine(catalogue, worker):
    def verdict(backend, op, **arguments):
        dtype = next(iter(Case("", arguments).operands.values())).dtype.name
        return Examiner(catalogue[op], worker(backend)).examine(Case(dtype, arguments))

    return verdict


@pytest.fixture
def write(tmp_path):
    def file(name, text):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(textwrap.dedent(text).lstrip("\n"), encoding="utf-8")
        return path

    return file
