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
    """``wrong`` makes a result from a `Call`, or gives None where the fault does not strike.

    If the function is ``compile``, it makes one from a compiled case's first operand and result.
    """

    op: str
    function: str
    wrong: Callable
    on_meta: bool = False

    @property
    def backend(self):
        return "torch:compile" if self.function == "compile" else "torch"


def each_tensor(change, value):
    if isinstance(value, list | tuple):
        return [each_tensor(change, each) for each in value]
    return change(value) if isinstance(value, torch.Tensor) else value


def only(dtype, wrong):
    return lambda call: wrong(call) if call.x.dtype == dtype else None


def plant_in_compiled_code(fault):
    true = torch.compile

    def compile(function, **options):
        def faulty(cases):
            results, compiled = true(function, **options)(cases)
            pairs = zip(cases, results, strict=True)
            return [fault.wrong(x[0], y).to(y.dtype) if x else y for x, y in pairs], compiled

        return faulty

    torch.compile = compile


def owner_of(function):
    """The module that has a function of torch, and its name there."""
    *path, name = function.replace("F.", "nn.functional.").split(".")
    return reduce(getattr, path, torch), name


def plant(fault):
    """The true function runs first, so it refuses what it always did.

    A fault that raises leaves the true result, and only a fault of inference changes a dtype.
    Otherwise a slip in writing one would count as a catch.
    """
    if fault.function == "compile":
        return plant_in_compiled_code(fault)
    owner, name = owner_of(fault.function)
    true = getattr(owner, name)

    def faulty(*args, **kwargs):
        result = true(*args, **kwargs)
        first = result[0] if isinstance(result, list | tuple) and result else result
        if getattr(first, "is_meta", None) is not fault.on_meta:
            return result
        setattr(owner, name, true)
        try:
            wrong = fault.wrong(Call(true, args, kwargs, result))
            if wrong is None or fault.on_meta:
                return result if wrong is None else wrong
            if first is result:
                return wrong.to(result.dtype)
            parts = [each.to(like.dtype) for each, like in zip(wrong, result, strict=True)]
            return type(result)(parts)
        except Exception:
            return result
        finally:
            setattr(owner, name, faulty)

    return setattr(owner, name, faulty)
