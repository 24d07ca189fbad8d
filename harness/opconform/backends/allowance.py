"""Shares the free memory out among the large calls of one user's processes."""

import errno
import fcntl
import math
import os
import re
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache, cached_property
from pathlib import Path

from opconform import defaults
from opconform.backends.memory import SHARE_OF_FREE, free_memory
from opconform.errors import StorageError, UsageError

_SETTING = "OPCONFORM_MEMORY"

# In the file of locks, the first byte is the turn to reserve, and each other stands for a slot.
_TURN, _FIRST_SLOT = 0, 1
_SLOT = 64 * 2**20
_POLL_INTERVAL = 0.05
# The locks belong to the process, and closing the file anywhere drops them all.
_ONE_AT_A_TIME = threading.Lock()


class NoRoom(Exception):
    """A reservation that is larger than the whole allowance."""


class Allowance:
    """The memory that large calls may take, in all the processes of this user on this machine.

    A reservation is a set of locks on a file, so the system releases it however a process ends.
    Only the process whose turn it is collects locks, and it keeps the turn until it has enough.
    So no two wait for each other, and small reservations cannot keep a large one waiting.

    The threads of one process take turns. Do not use any allowance inside a reservation.
    """

    def __init__(self, most: int | None = None) -> None:
        self._most = most

    @cached_property
    def total(self) -> int:
        """Its bytes. The first use waits for all reservations to end, to see what is free."""
        with _locks() as file:
            fcntl.lockf(file, fcntl.LOCK_EX, 1, _TURN)
            fcntl.lockf(file, fcntl.LOCK_EX, 0, _FIRST_SLOT)  # 0 is all that follow
            share = int(SHARE_OF_FREE * free_memory())
        return share if self._most is None else min(self._most, share)

    @contextmanager
    def reserve(self, size: int) -> Iterator[None]:
        """Wait until ``size`` bytes are not reserved, and hold them. May raise `NoRoom`."""
        # What is over ``most`` is refused without waiting to measure.
        total = self._most if self._most is not None and size > self._most else self.total
        if size > total:
            needed, allowed = math.ceil(size / 2**20), total // 2**20
            raise NoRoom(f"it needs {needed} MiB of memory, and {allowed} MiB are allowed")
        slots = range(_FIRST_SLOT, _FIRST_SLOT + max(total // _SLOT, 1))
        wanted, held = min(math.ceil(size / _SLOT), len(slots)), set[int]()
        with _locks() as file:
            fcntl.lockf(file, fcntl.LOCK_EX, 1, _TURN)
            while True:
                for slot in slots:
                    if len(held) < wanted and slot not in held and _take(file, slot):
                        held.add(slot)
                if len(held) >= wanted:
                    break
                time.sleep(_POLL_INTERVAL)
            fcntl.lockf(file, fcntl.LOCK_UN, 1, _TURN)
            yield


def most_memory() -> int:
    """The bytes that large calls may take at most. Raises `UsageError` for a wrong setting."""
    text = os.environ.get(_SETTING, "").strip()
    found = re.fullmatch(r"(?i)(\d{1,6}(?:\.\d+)?) *(?:Gi?B?)?", text or str(defaults.MEMORY))
    if not (found and float(found[1])):
        raise UsageError(f"{_SETTING} takes a number of GiB above 0, such as 64, not {text!r}")
    return int(float(found[1]) * 2**30)


_allowance_of = cache(Allowance)


def shared_allowance() -> Allowance:
    """This process's allowance for the calls of the check of scale."""
    return _allowance_of(most_memory())


def _take(file: int, slot: int) -> bool:
    try:
        fcntl.lockf(file, fcntl.LOCK_EX | fcntl.LOCK_NB, 1, slot)
    except OSError as error:
        if error.errno not in (errno.EACCES, errno.EAGAIN):
            raise
        return False
    return True


@contextmanager
def _locks() -> Iterator[int]:
    """The open file of this user's reservations. It stays empty, and leaving drops its locks."""
    path = Path(tempfile.gettempdir(), f"opconform-{os.getuid()}.memory")
    advice = "Remove it, or set TMPDIR to another folder."
    with _ONE_AT_A_TIME:
        try:
            file = os.open(path, os.O_RDWR | os.O_CREAT | os.O_NOFOLLOW, 0o600)
        except OSError as error:
            raise StorageError(f"{path}: {error.strerror}. {advice}") from None
        try:
            if os.fstat(file).st_uid != os.getuid():
                raise StorageError(f"{path} belongs to another user. {advice}")
            yield file
        finally:
            os.close(file)
