"""Runs uv, and tells what it found out from what went wrong on the way."""

import os
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

import psutil
from uv import find_uv_bin

from opconform.backends.time_limit import work_of
from opconform.errors import StorageError
from opconform.releases import cache
from opconform.releases.addresses import public

# They would decide the versions, or the place to install them.
_DROPPED = (
    *("UV_CONSTRAINT", "UV_OVERRIDE", "UV_EXCLUDE", "UV_EXCLUDE_NEWER", "UV_PYTHON"),
    *("UV_SYSTEM_PYTHON", "UV_REQUIRE_HASHES", "VIRTUAL_ENV", "PYTHONPATH"),
)
# In seconds. uv itself waits 30 for a byte, so this leaves it a second attempt.
_PATIENCE = 60.0
_NOTICES = 6  # looks at its progress within that time
# Less than both of these within that time is no progress.
_BYTES, _CPU_SECONDS = 100_000, 1.0
_LONGEST = 600  # characters of uv's complaint

_NO_SOLUTION = re.compile(r"No solution found|Failed to build")
# uv words these as a want of a solution too, though no other Python would mend them.
_NOT_SERVED = re.compile(
    r"was not found in the|invalid package format|(invalid|inconsistent) metadata"
    r"|Failed to (download|fetch)|network was disabled"
)


class CannotInstall(Exception):
    """A failed install. Unless it is `Unsolvable`, it says nothing of the release or the Python."""


class Unsolvable(CannotInstall):
    """A conflict: the indexes answered, and what they have does not fit together on this Python."""

    def __init__(self, reason: str, undated: Sequence[str] = ()) -> None:
        """Keep the reason, and the ``undated`` packages: those a cutoff left out as dateless."""
        super().__init__(reason)
        self.undated = undated


class Stalled(CannotInstall):
    """A download that made no progress for too long."""


@dataclass(frozen=True, kw_only=True)
class Sources:
    """What uv is told beyond its own settings.

    Attributes:
        variables: Addresses go here, which keeps passwords out of the list of processes. An empty
            one is unset.
        options: For the commands that ask an index.
        authorities: Files of certificates to trust.
        in_project: Whether the settings of the project in the working directory count.
    """

    variables: Mapping[str, str] = field(default_factory=dict, repr=False)
    options: tuple[str, ...] = ()
    authorities: tuple[str, ...] = ()
    in_project: bool = False


@dataclass(frozen=True)
class Uv:
    """Runs uv. ``say`` gets a line for each large download, and whenever nothing arrives."""

    sources: Sources
    say: Callable[[str], None]

    def compile(
        self,
        requirements: Sequence[str],
        options: Sequence[str],
        task: str,
        *,
        name: str = "requirements.txt",
        earlier: str = "",
    ) -> str:
        """The text of a lock file, in the format of ``name``. It keeps to ``earlier`` if it can."""
        with tempfile.TemporaryDirectory() as scratch:
            lock = Path(scratch, name)
            if earlier:
                lock.write_text(earlier, encoding="utf-8")
            usual = [f"--output-file={lock}", f"--python={sys.executable}", "--no-header"]
            self.pip(["compile", "-", *usual, "--no-annotate", *options], requirements, task)
            return lock.read_text(encoding="utf-8")

    def pip(self, arguments: Sequence[str], requirements: Sequence[str], task: str) -> None:
        options = [*self.sources.options, "--resolution=highest", "--no-sources"]
        self.run(["pip", *arguments, *options], task, "\n".join(requirements))

    def run(self, arguments: Sequence[str], task: str, given: str = "", **more: str) -> None:
        """Run uv, or raise `CannotInstall`. ``task`` is what the user is told to be waiting for."""
        cache.root().mkdir(parents=True, exist_ok=True)
        project = [] if self.sources.in_project else [f"--project={cache.root()}"]
        variables = {**os.environ, **dict.fromkeys(_DROPPED, ""), **self.sources.variables, **more}
        with tempfile.NamedTemporaryFile() as bundle:
            if self.sources.authorities:
                certificates = (Path(each).read_bytes() for each in self.sources.authorities)
                Path(bundle.name).write_bytes(b"\n".join(certificates))
                variables["SSL_CERT_FILE"] = bundle.name
            with subprocess.Popen(
                [find_uv_bin(), "--color=never", *project, *arguments],
                stdin=subprocess.PIPE,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.PIPE,
                env={name: value for name, value in variables.items() if value},
            ) as process:
                try:
                    complaint = self._watch(process, given.encode(), task)
                finally:
                    process.kill()
        if "No space left on device" in complaint:
            raise StorageError(f"no space is left in {cache.root()} or in uv's cache")
        if process.returncode:
            raise _failure(complaint or f"uv ended with code {process.returncode}")

    def _watch(self, process: "subprocess.Popen[bytes]", given: bytes | None, task: str) -> str:
        """Wait for as long as it makes progress, and return what it wrote to stderr."""
        theirs = os.environ.get("UV_HTTP_TIMEOUT", "")
        patience = max(_PATIENCE, 2 * int(theirs) if theirs.isdecimal() else 0)
        since, done, relayed = time.monotonic(), (0, 0.0), 0
        while True:
            try:
                return process.communicate(given, _PATIENCE / _NOTICES)[1].decode(errors="replace")
            except subprocess.TimeoutExpired as waiting:
                given, lines = None, (waiting.stderr or b"").decode(errors="replace").split("\n")
            for line in lines[relayed:-1]:
                if line.strip().startswith(("Downloading", "Downloaded", "Building")):
                    self.say(f"  {public(line.strip())}")
            relayed, work, idle = len(lines) - 1, _work(process.pid), time.monotonic() - since
            if work[0] - done[0] >= _BYTES or abs(work[1] - done[1]) >= _CPU_SECONDS:
                since, done = time.monotonic(), work
            elif idle >= patience:
                raise Stalled(f"the download of {task} stalled for {idle:.0f} s")
            else:
                self.say(f"  Waiting for {task}: stalled for {idle:.0f} s of {patience:.0f}")


def afresh() -> list[str]:
    """The options that keep uv from trusting a page which it cached while an index was broken."""
    return [] if os.environ.get("UV_OFFLINE") else ["--refresh"]


def _work(pid: int) -> tuple[int, float]:
    """The bytes that uv has written, and the CPU time of it and of the builds that it runs."""
    written = 0
    with suppress(psutil.Error):
        uv = psutil.Process(pid)
        if hasattr(uv, "io_counters"):  # which macOS lacks
            written = uv.io_counters().write_chars
    return written, work_of(pid).seconds


def _failure(complaint: str) -> CannotInstall:
    error = re.sub(r"(?s)^.*?(?=^error:|×)", "", complaint, count=1, flags=re.MULTILINE)  # noqa: RUF001
    words = public(" ".join(error.split())).removeprefix("error: ")
    if not _NO_SOLUTION.search(words) or _NOT_SERVED.search(words):
        return CannotInstall(words[:_LONGEST])
    hints = (hint for hint in words.split("hint: ") if "published at" not in hint)
    left_out = (re.match(r"`(\S+)` was filtered by `exclude-newer`", hint) for hint in hints)
    return Unsolvable(words[:_LONGEST], [each[1] for each in left_out if each])
