"""The middle of a reproducer: the call, and the exit code that each way of ending it is due.

A script runs in a child process, and keeps in shared memory the exit code that is due if it should
end there. So a crash on import is 125 and one in the call is 1, with no code round the call.
"""

import re
import textwrap
from collections.abc import Iterator, Sequence

from opconform.backends.messages import ONLY_UNOPTIMISED
from opconform.formats.reproducer.assertion import Assertion, on_inputs, on_results
from opconform.formats.reproducer.inference import on_inference
from opconform.formats.reproducer.program import Program
from opconform.model.presentation import form_of
from opconform.model.vocabulary import DEATHS, OF_INFERENCE, OF_VALUES, Form, Kind
from opconform.presentations.extreme import Extreme
from opconform.reduce.failure import Failure

# Python's words for a call that does not fit the API.
_BROKEN = "^(Attribute|Name)Error|(keyword|positional|of) argument"
_PHRASE = re.compile(r"(?<!\w)(?!PATH)[A-Za-z]+(?: (?!PATH)[A-Za-z]+){0,8}(?!\w)")
# A result that was never written is often zeros in a new process. See M_PERTURB in mallopt(3).
_JUNK_IN_NEW_MEMORY = (
    'if mallopt := getattr(ctypes.CDLL(None), "mallopt", None):',
    "    mallopt(-6, 0x33)  # M_PERTURB: memory that a kernel fails to write holds junk",
)
_ROUNDS = 20  # of an unstable failure that needs no other calls


def attempts(
    program: Program, failure: Failure, assertion: Assertion | None, timeout: int, *, unstable: bool
) -> Iterator[str]:
    """The statements from the first call on. A call may take ``timeout`` seconds."""
    kind = failure.verdict.kind
    if unstable and kind in OF_VALUES:
        yield from _JUNK_IN_NEW_MEMORY
    if program.earlier and kind in DEATHS:
        yield "exit_code.value = 1"
    yield from program.earlier
    attempt = list(_attempt(program, failure, assertion, timeout))
    racing = form_of(failure.case) == Form.THREADS
    rounds = failure.sequence.rounds if failure.sequence else _ROUNDS if unstable or racing else 1
    if rounds > 1:
        why = (
            "it does not fail alike every time"
            if unstable
            else "threads may meet otherwise each time"
        )
        yield f"for _ in range({rounds}):  # {why}"
        attempt = _indented(["exit_code.value = 125", *attempt])
    yield from attempt


def assertion_for(program: Program, failure: Failure) -> Assertion | None:
    """The test of a call that returns. None, where to return is all that matters."""
    verdict = failure.verdict
    if verdict.kind is Kind.OVERWRITES_INPUT:
        named = verdict.detail.replace(",", "").split()
        return on_inputs(program, {name: x for name, x in program.inputs.items() if name in named})
    if verdict.invalid:
        return None
    if program.infer:
        return (
            on_inference(program, verdict)
            if verdict.kind in OF_INFERENCE and verdict.claims
            else None
        )
    expectation = verdict.expectation
    return on_results(program, verdict, expectation.loosest()) if expectation else None


def _attempt(
    program: Program, failure: Failure, assertion: Assertion | None, timeout: int
) -> Iterator[str]:
    """The call, and what follows from how it ends."""
    verdict, kind = failure.verdict, failure.verdict.kind
    call, answer = (program.infer, "inferred") if program.infer else (program.run, "result")
    if kind is Kind.TIMEOUT or failure.sequence:
        yield f"signal.alarm({timeout})"
    if kind in DEATHS:
        yield f"exit_code.value = 1  # if the call {'crashes' if kind is Kind.CRASH else 'hangs'}"
    if handler := list(_on_an_exception(program, failure)):
        yield from ("try:", *_indented(call), *handler)
    else:
        yield from call
    must_raise = verdict.invalid and not Extreme.of(failure.case)
    if must_raise and (kind is Kind.LATE_REJECTION or not program.infer):
        recorded = kind in (Kind.ACCEPTS_INVALID, Kind.LATE_REJECTION)
        yield f"exit_code.value = {1 if recorded else 125}"
        yield f'raise AssertionError(f"expected an exception, observed {{{answer}}}")'
        return
    if assertion is None:
        yield "exit_code.value = 0"
        return
    # An inference is held to the real result, if there was one.
    real = program.infer and verdict.executed and kind is not Kind.STATIC_IMPRECISE
    if real:
        yield from program.run
    yield "exit_code.value = 125" if kind in DEATHS else ""
    if program.listed is None and kind is not Kind.OVERWRITES_INPUT:
        for name in (answer, "result") if real else (answer,):
            yield f"{name} = {name} if isinstance({name}, (list, tuple)) else [{name}]"
    yield from assertion.lines
    yield f"exit_code.value = 0 if right else {assertion.failing}"
    yield 'assert right, f"{}"'.format(assertion.message.replace('"', "'"))


def _on_an_exception(program: Program, failure: Failure) -> Iterator[str]:
    verdict = failure.verdict
    undefined = verdict.expectation and verdict.expectation.may_raise and verdict.kind in DEATHS
    if verdict.invalid or undefined:
        broken = f"{_BROKEN}|{program.no_kernel}"
        yield "except Exception as error:  # which is right, unless the call itself is missing"
        yield '    print(message := f"{type(error).__name__}: {error}")'
        yield f'    missing = r"{broken}"'
        yield "    exit_code.value = 125 if re.search(missing, message) else 0"
        yield "    sys.exit()"
    elif verdict.kind in (Kind.ERROR, Kind.SUPPORT_LOST):
        yield "except Exception as error:"
        yield f"    exit_code.value = 1 if {_same_error(verdict.detail)} else 125"
        yield "    raise"
    elif verdict.kind in DEATHS:
        yield from ("except Exception:", "    exit_code.value = 125", "    raise")


def _same_error(message: str) -> str:
    """The test of an exception for the longest phrase of a message, which is letters alone."""
    typed = re.fullmatch(r"(?s)(\w+):(.*)", message)
    kind, text = typed.groups() if typed else ("Unsupported", message)  # a driver's own refusal
    phrases = _PHRASE.findall(text.strip().removeprefix(ONLY_UNOPTIMISED))
    if phrase := max(phrases, key=len, default=""):
        return f'"{phrase}" in str(error)'
    return f"type(error).__name__ == {kind!r}"


def _indented(lines: Sequence[str]) -> list[str]:
    return [textwrap.indent(line, "    ") for line in lines]
