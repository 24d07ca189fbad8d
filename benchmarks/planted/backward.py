"""A wrong derivative, and how it gets into torch: as a custom backward of the true function."""

from collections.abc import Callable
from typing import NamedTuple

import torch
from torch.autograd import forward_ad

from planted.fault import owner_of


class Step(NamedTuple):
    """One step of differentiation: the call, its result, what comes in, and what should go out."""

    args: tuple
    kwargs: dict
    y: torch.Tensor
    incoming: torch.Tensor
    right: torch.Tensor

    @property
    def x(self):
        return self.args[0]


class WrongDerivative(NamedTuple):
    """A fault in the derivative of a function by its argument at ``position``.

    ``wrong`` makes the gradient from a `Step`, or in ``forward`` mode the result's tangent.
    """

    op: str
    function: str
    wrong: Callable
    position: int = 0
    forward: bool = False

    def plant(self):
        """Replace torch's function. Its result stays true.

        So does the derivative where ``wrong`` raises, or the argument is complex.
        """
        owner, name = owner_of(self.function)
        true = getattr(owner, name)

        def faulty(*args, **kwargs):
            result, x = true(*args, **kwargs), args[self.position]
            if not (isinstance(x, torch.Tensor) and x.dtype == result.dtype) or x.is_complex():
                return result
            if self.forward:
                return self._with_its_tangent(result, args, kwargs)
            tensors = (each for each in args if isinstance(each, torch.Tensor))
            duals = any(forward_ad.unpack_dual(each).tangent is not None for each in tensors)
            if duals or not x.requires_grad:
                return result
            return _Backward.apply(self, true, kwargs, *args)

        setattr(owner, name, faulty)

    def of(self, step):
        try:
            return self.wrong(step).to(step.right.dtype).expand_as(step.right)
        except Exception:
            return step.right

    def _with_its_tangent(self, result, args, kwargs):
        (y, right), (x, incoming) = map(forward_ad.unpack_dual, (result, args[0]))
        if incoming is None:
            return result
        return forward_ad.make_dual(y, self.of(Step((x, *args[1:]), kwargs, y, incoming, right)))


class _Backward(torch.autograd.Function):
    @staticmethod
    def forward(ctx, fault, true, kwargs, *args):
        ctx.call = fault, true, kwargs, args
        return true(*args, **kwargs).clone()

    @staticmethod
    def backward(ctx, incoming):
        (fault, true, kwargs, args), again = ctx.call, torch.is_grad_enabled()
        wanted = [n for n, needed in enumerate(ctx.needs_input_grad[3:]) if needed]
        with torch.enable_grad():
            args = [x.view_as(x) if n in wanted else x for n, x in enumerate(args)]
            y = true(*args, **kwargs)
        inputs = [args[n] for n in wanted]
        right = torch.autograd.grad(y, inputs, incoming, create_graph=again, allow_unused=True)
        found = dict(zip(wanted, right, strict=True))
        found[fault.position] = fault.of(Step(args, kwargs, y, incoming, found[fault.position]))
        return None, None, None, *map(found.get, range(len(args)))
