import multiprocessing
import os
import tempfile
from contextlib import ExitStack

import pytest

from opconform.backends.allowance import Allowance, NoRoom
from opconform.errors import StorageError

MIB = 2**20
FORK = multiprocessing.get_context("fork")
PATIENCE, GLANCE = 60, 0.5


@pytest.fixture(autouse=True)
def own_locks(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))


def test_the_total_is_a_share_of_what_is_free_and_measured_once(monkeypatch):
    monkeypatch.setattr("opconform.backends.allowance.free_memory", iter([400 * MIB] * 2).__next__)
    whole, capped = Allowance(None), Allowance(100 * MIB)
    assert (whole.total, whole.total, capped.total) == (300 * MIB, 300 * MIB, 100 * MIB)
    with whole.reserve(whole.total), pytest.raises(NoRoom, match="needs 101 MiB"):
        capped.reserve(101 * MIB).__enter__()


def test_a_link_in_place_of_the_file_of_locks_is_refused(tmp_path):
    (tmp_path / f"opconform-{os.getuid()}.memory").symlink_to(tmp_path / "other")
    with pytest.raises(StorageError, match="set TMPDIR"):
        Allowance(None).reserve(1).__enter__()


def _job(link):
    """Measure, and then hold what it is told to until it is told again."""
    allowance = Allowance(256 * MIB)
    link.send(allowance.total)
    with allowance.reserve(link.recv()):
        link.send("holding")
        link.recv()


@pytest.fixture
def job():
    with ExitStack() as stack:

        def started():
            ours, theirs = FORK.Pipe()
            (process := FORK.Process(target=_job, args=(theirs,))).start()
            stack.callback(process.join)
            stack.callback(process.kill)
            return process, ours

        yield started


def test_reservations_wait_in_turn_for_room_which_a_killed_process_gives_back(job):
    (killed, first), (_, second), (_, large), (_, small) = jobs = [job() for _ in range(4)]
    assert [link.recv() for _, link in jobs] == [256 * MIB] * 4
    for link, size in ((first, 128), (second, 64)):
        link.send(size * MIB)
        assert link.poll(PATIENCE)
    large.send(256 * MIB)
    assert not large.poll(GLANCE)
    small.send(1)
    second.send("done")
    assert not small.poll(GLANCE)  # though there is room for it
    killed.kill()
    assert large.poll(PATIENCE)
    large.send("done")
    assert small.poll(PATIENCE)


def test_the_total_is_not_measured_while_another_process_holds_memory(job):
    _, holder = job()
    holder.recv()
    holder.send(1)
    holder.recv()
    _, late = job()
    assert not late.poll(GLANCE)
    holder.send("done")
    assert late.poll(PATIENCE)
