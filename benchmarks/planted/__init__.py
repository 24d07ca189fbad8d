"""Faults to plant in torch, one at a time, by the name KIND/OP.

Each of the `KINDS` is a module, and `derivative` has all wrong derivatives. `fault` and `backward`
put them into torch.
"""

from importlib import import_module

from planted import derivative

KINDS = (
    *("vector_tail", "narrowed", "lost_nan", "ignored_attribute", "wrong_tie", "border"),
    *("strided", "empty", "bias", "inferred", "long_input", "overwritten", "compiled"),
)
FAULTS = {
    f"{kind}/{fault.op}": fault
    for kind in KINDS
    for fault in import_module(f"planted.{kind}").FAULTS
}
DERIVATIVE_KINDS = tuple(derivative.FAULTS)
DERIVATIVES = {
    f"{kind}/{each.op}": each for kind in DERIVATIVE_KINDS for each in derivative.FAULTS[kind]
}
