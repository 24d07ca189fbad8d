"""Runs commands for the benchmarks, and measures time and memory. Linux only."""

import os
import resource
import subprocess
import sys
import threading
import time
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

OPCONFORM = (sys.executable, "-m", "opconform")


def execute(*command, **variables):
    """Run a command with more environment variables. If it fails, exit with what it printed."""
    words = list(map(str, command))
    done = subprocess.run(words, env=os.environ | variables, capture_output=True, text=True)
    if done.returncode:
        sys.exit(f"{done.stdout}{done.stderr}exit {done.returncode}: {' '.join(words)}")
    return done


@dataclass
class Cost:
    """What a block of code took.

    Attributes:
        seconds: By the clock.
        cpu_seconds: Of the descendants of this process that ended in the block.
        memory: The highest reading, in bytes.
    """

    seconds: float = 0.0
    cpu_seconds: float = 0.0
    memory: int = 0


@contextmanager
def measured(memory=None, interval=0.5):
    """Give a `Cost`, which is complete after the block. ``memory`` is called at each interval."""
    cost, ended = Cost(), threading.Event()

    def watch():
        while memory and not ended.wait(interval):
            cost.memory = max(cost.memory, memory())

    watcher = threading.Thread(target=watch)
    start, cpu = time.perf_counter(), _cpu_seconds()
    watcher.start()
    try:
        yield cost
    finally:
        cost.seconds, cost.cpu_seconds = time.perf_counter() - start, _cpu_seconds() - cpu
        ended.set()
        watcher.join()


def largest_process():
    """The highest peak of resident memory that the kernel has recorded for a living descendant."""
    return max(_readings(_high_water_mark), default=0)


def total_resident():
    """The memory of all descendants. A page counts once for each process that has it."""
    return sum(_readings(lambda each: each.memory_info().rss))


def total_proportional(with_this_process=False):
    """The memory of all descendants. A shared page counts once, which takes longer to read."""
    return sum(_readings(lambda each: each.memory_full_info().pss, with_this_process))


def _readings(read, with_this_process=False):
    processes = psutil.Process().children(recursive=True)
    if with_this_process:
        processes.append(psutil.Process())
    for process in processes:
        with suppress(psutil.Error, OSError):  # it has ended meanwhile
            yield read(process)


def _high_water_mark(process):
    lines = Path(f"/proc/{process.pid}/status").read_text().splitlines()
    return next((int(line.split()[1]) * 1024 for line in lines if line.startswith("VmHWM:")), 0)


def _cpu_seconds():
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime
