"""The usual test of a derivative: `torch.autograd.gradcheck` on normal inputs in float64.

It is given the spec's options and small shapes. The thorough one also asks for forward mode and
calls `gradgradcheck`.
"""

from detecting import naive
from opconform.checks.caller import Caller
from opconform.model.observation import Returned
from opconform.model.vocabulary import Form
from opconform.presentations.derivative import Derivative
from opconform.subjects.derived import Program
from opconform.subjects.gradient.subject import Gradients

_USUAL = ["gradcheck(call, inputs, raise_exception=False)"]
_THOROUGH = [
    "gradcheck(call, inputs, raise_exception=False, check_forward_ad=True)",
    "gradgradcheck(call, inputs, raise_exception=False)",
]


class Gradcheck(Gradients):
    """An op's cases as calls that give gradcheck's verdict."""

    def __init__(self, op, thorough):
        super().__init__(op)
        self._checks = _THOROUGH if thorough else _USUAL

    def program(self, case, target, binding):
        names = [name for name in binding.tensors if case.operands[name].dtype == "float64"]
        body = (*binding.statements, f"return tuple({binding.results})")
        lines = [f"def call({', '.join(names)}):", *(f"    {line}" for line in body)]
        lines.append(f"inputs = [{', '.join(f'{name}.requires_grad_()' for name in names)}]")
        verdict = " and ".join(f"torch.autograd.{each}" for each in self._checks)
        return Program([*lines, f"torch.tensor({verdict})"])


def failures(op, worker, seed, cases, thorough):
    """The indices of the cases in which gradcheck gives False. One that raises is not counted."""
    caller = Caller(Gradcheck(op, thorough), worker, worker.backend.run)
    drawn = (naive.normal_case(op, seed, index, "float64", long=False) for index in range(cases))
    found = [caller.observe([Derivative.set(x, Derivative(Form.VJP, ()))])[0] for x in drawn]
    return {i for i, each in enumerate(found) if isinstance(each, Returned) and not each.outputs[0]}
