"""A fault, and how it gets into torch."""

from collections.abc import Callable
from functools import reduce
from typing import NamedTuple

import torch


class Call(NamedTuple):
    """A call that torch has carried out. ``x`` is its first argument."""

    function: Callable
    args: tuple
    kwargs: dict
    result: object

    @property
    def x(self):
        return self.args[0]

    def again(self, changed=(), **kwargs):
        """The true function, with the positional arguments of the dict ``changed`` replaced."""
        args = [dict(changed).get(position, each) for position, each in enumerate(self.args)]
        return self.function(*args, **(self.kwargs | kwargs))

    def mapped(self, change):
        """The true function, with every tensor changed on its way in."""
        return self.again(dict(enumerate(each_tensor(change, self.args))))


class Fault(NamedTuple):
    """A fault of a function in eager mode, or with ``on_meta`` of its inference on that device.

    ``wrong`` makes a result from a `Call`, or gives None where the fault does not strike.
    """

    op: str
    function: str
    wrong: Callable
    on_meta: bool = False

    backend = "torch"

    def plant(self):
        """Replace torch's function. The true one runs first, so it refuses what it always did.

        A fault that raises leaves the true result, and only a fault of inference changes a dtype.
        Otherwise a slip in writing one would count as a catch.
        """
        owner, name = owner_of(self.function)
        true = getattr(owner, name)

        def faulty(*args, **kwargs):
            result = true(*args, **kwargs)
            first = result[0] if isinstance(result, list | tuple) and result else result
            if getattr(first, "is_meta", None) is not self.on_meta:
                return result
            setattr(owner, name, true)
            try:
                wrong = self.wrong(Call(true, args, kwargs, result))
                if wrong is None or self.on_meta:
                    return result if wrong is None else wrong
                if first is result:
                    return wrong.to(result.dtype)
                parts = [each.to(like.dtype) for each, like in zip(wrong, result, strict=True)]
                return type(result)(parts)
            except Exception:
                return result
            finally:
                setattr(owner, name, faulty)

        setattr(owner, name, faulty)


def each_tensor(change, value):
    if isinstance(value, list | tuple):
        return [each_tensor(change, each) for each in value]
    return change(value) if isinstance(value, torch.Tensor) else value


def only(dtype, wrong):
    return lambda call: wrong(call) if call.x.dtype == dtype else None


def owner_of(function):
    """The module that has a function of torch, and its name there."""
    *path, name = function.replace("F.", "nn.functional.").split(".")
    return reduce(getattr, path, torch), name
