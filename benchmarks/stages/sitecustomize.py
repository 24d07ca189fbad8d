"""On PYTHONPATH, logs to the file $STAGES in which stage each process spends its CPU time."""

import atexit
import os
import signal
import time
import traceback

# A sample belongs to the first stage that has one of its marks anywhere in the stack.
STAGES = {
    "starting": (
        "<frozen importlib",
        "/spec/loader.py",
        "/runner/request.py",
        "/serving.py:__init__",
    ),
    "shrinking": ("/reduce/triage.py", "/runner/conclusion.py"),
    "framework": ("/worker/drivers/",),
    "generating": ("/generate/cases.py",),
    "reference": ("/subjects/op/reference.py",),
    "transport": ("/backends/", "/worker/", "/checks/caller.py"),
    "storing": ("/formats/", "/report/", "/runner/profile.py"),
    "comparing": ("/checks/", "/oracle/"),
    "counting": ("",),
}
LOG = os.open(os.environ["STAGES"], os.O_WRONLY | os.O_APPEND | os.O_CREAT)
INTERVAL = 0.01
last = 0.0


def note(_, frame):
    """Charge the CPU time since the last sample to the stage that the process is in."""
    global last
    codes = (each.f_code for each, _ in traceback.walk_stack(frame))
    stack = " ".join(f"{code.co_filename}:{code.co_name}" for code in codes)
    stage = next(name for name, marks in STAGES.items() if any(mark in stack for mark in marks))
    os.write(LOG, f"{stage}\t{time.process_time() - last}\n".encode())
    last = time.process_time()


def begin():
    global last
    last = time.process_time()
    signal.setitimer(signal.ITIMER_VIRTUAL, INTERVAL, INTERVAL)


signal.signal(signal.SIGVTALRM, note)
os.register_at_fork(after_in_child=begin)
atexit.register(signal.setitimer, signal.ITIMER_VIRTUAL, 0)
begin()
