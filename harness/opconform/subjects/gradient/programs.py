"""Writes the program that asks a framework for a derivative of an op's own call."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

import numpy as np

from opconform.model.target import Target
from opconform.model.vocabulary import Form
from opconform.presentations.derivative import FORWARD_INSIDE, FORWARD_OUTSIDE
from opconform.subjects.derived import Binding, Program
from opconform.subjects.gradient.question import Question
from opconform_reference.answer import Array

_NUDGE = "nudge"  # the number that is added to operands which move together
_DUAL = "torch.autograd.forward_ad"


@dataclass(frozen=True, kw_only=True)
class Autodiff:
    """How a framework differentiates.

    Attributes:
        reverse: The body of a function that gives the gradients of ``{f}`` by the tuple ``{x}``,
            for the cotangents ``{w}``. In ``forward``, ``{w}`` are the tangents.
        tracked: The statement by which an operand joins a second derivative.
        plain: Makes a plain tensor of a derivative.
        squared_size: The square of a tensor's absolute values, and ``adjoint`` its conjugate
            transpose.
        conjugates: Whether its gradient is the conjugate of the direction of steepest ascent.
        promises_subgradients: Whether it documents a number at each kink of a convex function.
    """

    reverse: tuple[str, ...]
    forward: tuple[str, ...]
    tracked: str = ""
    plain: str = "{}"
    squared_size: str = "({0} * {0}.conj()).real"
    adjoint: str = "{}.mT.conj()"
    conjugates: bool = False
    promises_subgradients: bool = False


# https://docs.pytorch.org/docs/stable/notes/autograd.html has the convention for complex numbers,
# and under "Gradients for non-differentiable functions" the promise.
_TORCH = Autodiff(
    reverse=("return torch.autograd.functional.vjp({f}, {x}, {w}, create_graph={inner})[1]",),
    forward=(
        f"with {_DUAL}.dual_level():",
        f"    pairs = map({_DUAL}.unpack_dual, {{f}}(*map({_DUAL}.make_dual, {{x}}, {{w}})))",
        "    return tuple(torch.zeros_like(y) if dy is None else dy.clone() for y, dy in pairs)",
    ),
    tracked="{}.requires_grad_()",
    plain="{}.detach().clone()",
    promises_subgradients=True,
)
_FRAMEWORKS = {
    "torch": _TORCH,
    # Dynamo traces these, and not the functions of torch.autograd.
    "torch.func": replace(
        _TORCH,
        reverse=("return torch.func.vjp({f}, *{x})[1]({w})",),
        forward=("return torch.func.jvp({f}, {x}, {w})[1]",),
        tracked="",
    ),
    # Keras's conversion to NumPy refuses a gradient that torch has conjugated or negated lazily.
    "keras:torch": replace(
        _TORCH,
        reverse=(
            "found = torch.autograd.functional.vjp({f}, {x}, {w}, create_graph={inner})[1]",
            "return tuple(each.resolve_conj().resolve_neg() for each in found)",
        ),
        promises_subgradients=False,  # torch's promise is for its own ops, and Keras composes them
    ),
    "tensorflow": Autodiff(
        reverse=(
            "with tf.GradientTape() as tape:",
            "    tape.watch({x})",
            "    results = {f}(*{x})",
            'gradients = tape.gradient(results, {x}, {w}, unconnected_gradients="zero")',
            "return tuple(map(tf.convert_to_tensor, gradients))",
        ),
        forward=(
            "with tf.autodiff.ForwardAccumulator({x}, {w}) as accumulator:",
            "    results = {f}(*{x})",
            'tangents = accumulator.jvp(results, unconnected_gradients="zero")',
            "return tuple(map(tf.convert_to_tensor, tangents))",
        ),
        squared_size="tf.math.real({0} * tf.math.conj({0}))",
        adjoint="tf.linalg.adjoint({})",
    ),
    # https://docs.jax.dev/en/latest/notebooks/autodiff_cookbook.html#complex-numbers-and-differentiation
    "jax": Autodiff(
        reverse=("return jax.vjp({f}, *{x})[1]({w})",),
        forward=("return jax.jvp({f}, {x}, {w})[1]",),
        conjugates=True,
    ),
}


def framework_of(target: Target) -> str:
    """The framework that takes a target's derivatives. Keras leaves them to its engine."""
    return str(target.facts.get("engine", target.dialect))


def autodiff_of(target: Target) -> Autodiff:
    if (name := framework_of(target)) == "torch" and target.dialect == "keras":
        return _FRAMEWORKS["keras:torch"]
    return _FRAMEWORKS["torch.func" if name == "torch" and not target.facts["eager"] else name]


def program_for(asked: Question, binding: Binding, autodiff: Autodiff) -> Program:
    """A function for the op's call, one for each derivative, and the call of the last."""
    form, nesting = asked.derivative.form, asked.derivative.nesting
    inputs = {}
    tangents = asked.tangents
    if asked.together:
        dtype = next(iter(asked.moved.values())).dtype
        inputs[_NUDGE], tangents = np.zeros((), dtype), {_NUDGE: np.ones((), dtype)}
    variables = _tuple(tangents)

    def named(weights: dict[str, Array]) -> str:
        inputs.update(weights)
        return _tuple(weights)

    def cotangents() -> str:
        given = (
            x.conj() if autodiff.conjugates and x.dtype.kind == "c" else x for x in asked.cotangents
        )
        return named({f"cotangent_{n}": np.asarray(x) for n, x in enumerate(given)})

    def direction() -> str:
        return named({f"tangent_{name}": x for name, x in tangents.items()})

    forward_first = form is Form.JVP or nesting == FORWARD_INSIDE
    layers = [
        (autodiff.forward, direction()) if forward_first else (autodiff.reverse, cotangents())
    ]
    if form is Form.SECOND:
        outer = autodiff.forward if nesting == FORWARD_OUTSIDE else autodiff.reverse
        layers.append((outer, cotangents() if forward_first else direction()))
    signature = ", ".join(tangents)
    lines = [f"def call({signature}):", *_indented(_call(asked, binding, autodiff))]
    name = "call"
    for outermost, (body, weights) in zip(("first", "second"), layers, strict=False):
        below, name = name, outermost
        inner = form is Form.SECOND and name == "first"
        filled = (line.format(f=below, x=variables, w=weights, inner=inner) for line in body)
        lines += [f"def {name}({signature}):", *_indented(filled)]
    if form is Form.SECOND and autodiff.tracked:
        lines += map(autodiff.tracked.format, tangents)
        last = f"[{autodiff.plain.format('each')} for each in second({signature})]"
    else:
        last = f"{name}({signature})"
    return Program([*lines, last], inputs)


def _call(asked: Question, binding: Binding, autodiff: Autodiff) -> Iterator[str]:
    """The body of the function that is differentiated."""
    names = ", ".join(asked.moved)
    if asked.together:  # in a function of its own, whose arguments hide the operands
        inner = _indented(_moved_call(asked, binding, autodiff))
        nudged = ", ".join(f"{name} + {_NUDGE}" for name in asked.moved)
        yield from (f"def moved({names}):", *inner, f"return moved({nudged})")
    else:
        yield from _moved_call(asked, binding, autodiff)


def _moved_call(asked: Question, binding: Binding, autodiff: Autodiff) -> Iterator[str]:
    """The op's call, which returns what has a derivative of its results."""
    results, first = asked.results, next(iter(binding.tensors))
    if results.hermitian and first in asked.moved:
        yield f"{first} = ({first} + {autodiff.adjoint.format(first)}) / 2"
    yield from binding.statements
    yield f"results = {binding.results}"
    forms = {n: autodiff.squared_size if n in results.phases else "{}" for n in results.positions}
    yield f"return {_tuple(form.format(f'results[{n}]') for n, form in forms.items())}"


def _tuple(items: Iterable[str]) -> str:
    return f"({', '.join(items)},)"


def _indented(lines: Iterable[str]) -> list[str]:
    return [f"    {line}" for line in lines]
