"""Measures the memory that is free, within the limits of the process and of its cgroups."""

import os
import re
import resource
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import psutil

SHARE_OF_FREE = 3 / 4

_PROCESS = Path("/proc/self")
# For each kind of cgroup: the files of its limits and of its usage, and the prefix of the
# statistics that count its descendants too.
_CGROUP_FILES = {
    "cgroup": (("memory.limit_in_bytes",), "memory.usage_in_bytes", "total_"),
    "cgroup2": (("memory.max", "memory.high"), "memory.current", ""),
}


def free_memory() -> int:
    """The bytes that a process started from this one can take, by the tightest of all limits."""
    return max(0, min([psutil.virtual_memory().available, *_cgroup_room(), *_rlimit_room()]))


def _rlimit_room() -> Iterator[int]:
    used = psutil.Process().memory_info()
    # Only Linux tells the size of the data segment.
    data = getattr(used, "data", used.rss)
    for kind, taken in ((resource.RLIMIT_AS, used.vms), (resource.RLIMIT_DATA, data)):
        if (limit := resource.getrlimit(kind)[0]) != resource.RLIM_INFINITY:
            yield limit - taken


def _cgroup_room() -> Iterator[int]:
    """What each limit of a cgroup leaves. The cache of files gives way, and so counts as free."""
    for kind, folder in _cgroups():
        limits, usage, prefix = _CGROUP_FILES[kind]
        for name in limits:
            with suppress(OSError, ValueError):  # it has no such limit, or that is "max"
                room = int((folder / name).read_text()) - int((folder / usage).read_text())
                cache = rf"(?m)^{prefix}(?:in)?active_file (\d+)$"
                with suppress(OSError):
                    room += sum(map(int, re.findall(cache, (folder / "memory.stat").read_text())))
                yield room


def _cgroups() -> Iterator[tuple[str, Path]]:
    """The kind and the folder of this process's cgroups for memory, and of their ancestors."""
    try:
        groups, mounts = (os.fsdecode((_PROCESS / n).read_bytes()) for n in ("cgroup", "mountinfo"))
    except OSError:
        return
    own = {}
    for controllers, path in re.findall(r"(?m)^\d+:([^:]*):(.*)$", groups):
        if not controllers or "memory" in controllers.split(","):
            own["cgroup" if controllers else "cgroup2"] = Path(path)
    mount = r"(?m)^\S+ \S+ \S+ (\S+) (\S+) .* - (cgroup2?) \S+ (\S+)$"
    for root, top, kind, options in re.findall(mount, mounts):
        if kind in own and (kind == "cgroup2" or "memory" in options.split(",")):
            # A container has only a part of the tree mounted.
            below = own[kind].relative_to(root) if own[kind].is_relative_to(root) else Path()
            yield from ((kind, top / each) for each in (below, *below.parents))
