"""A torch module, its export, and the first op at which the two part."""

import warnings
from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch.utils._pytree import tree_leaves, tree_map_only

from opconform.errors import UsageError, describe
from opconform.kernels.tensors.in_torch import array
from opconform_reference.answer import Array
from opconform_reference.precision import is_inexact, roundoff

# Roundoffs of a tensor's largest element. It only places a difference that is already a finding.
_APART, _APART_IN_HALVES = 500, 16


class Export:
    """A module with its arguments. Once it is written, ``outputs`` names the model's."""

    def __init__(self, module: Any, args: Any, kwargs: Mapping[str, Any]) -> None:
        if not isinstance(module, torch.nn.Module):
            raise UsageError(f"check_export takes a torch.nn.Module, not {type(module).__name__}")
        self._module = module
        self._given = (args if isinstance(args, tuple) else (args,), dict(kwargs))
        self._program: Any = None
        self.outputs: list[str] = []

    @contextmanager
    def evaluating(self) -> Iterator[None]:
        """Put the module in evaluation mode, and each part back in its own mode afterwards."""
        modes = {each: each.training for each in self._module.modules()}
        try:
            self._module.eval()
            yield
        finally:
            for each, training in modes.items():
                each.training = training

    def write(self, file: Path, options: Mapping[str, Any]) -> str:
        """Export the module. Gives the exporter's complaint, if it has one."""
        args, kwargs = self._arguments()
        try:
            with warnings.catch_warnings(action="ignore", category=FutureWarning):
                chosen = {"verbose": False, **options, "dynamo": True, "kwargs": kwargs}
                self._program = torch.onnx.export(self._module, args, **chosen)
        except torch.onnx.OnnxExporterError as error:
            self.expected()  # a module that raises by itself is the user's to mend
            cause: BaseException = error
            while cause.__cause__:  # the outer ones say only which step has failed
                cause = cause.__cause__
            return f"it raises {describe(cause)}"
        self._program.save(file)
        self.outputs = [each.name for each in self._program.model.graph.outputs]
        return ""

    def feeds(self) -> dict[str, Array]:
        """The model's inputs, by name."""
        tensors = (x for x in tree_leaves(self._given) if isinstance(x, torch.Tensor))
        names = (each.name for each in self._program.model.graph.inputs)
        return dict(zip(names, map(_as_exported, tensors), strict=False))

    def expected(self) -> list[Array]:
        """The results of the module itself."""
        args, kwargs = self._arguments()
        with torch.no_grad():
            results = tree_leaves(self._module(*args, **kwargs))
        return [_as_exported(torch.as_tensor(each)) for each in results if each is not None]

    def origin_of(self, node: str) -> str:
        """A node of the model, with the part of the module that it was made of."""
        made = next((each for each in self._program.model.graph if each.name == node), None)
        # A namespace is the path of the enclosing modules, and then the op.
        path = made.metadata_props.get("namespace", "").split("/")[:-1] if made else []
        return f"the node {node} of {path[-1].strip(': ')}" if any(path) else f"the node {node}"

    def first_difference(self, values: Mapping[str, Array]) -> str:
        """The first traced op that the model does not compute, or else a module traced wrongly."""
        traced = self._traced()
        # The exporter names a value after the op that gives it, unless the user names an output.
        returned = self._program.exported_program.graph_signature.user_outputs
        renamed = dict(zip(returned, self.outputs, strict=False))
        for node, result in traced.items():
            value = values.get(renamed.get(node.name, node.name))
            if value is not None and _differ(result, value):
                return f"{node.target}{_place_of(node)}"
        return self._untraced(traced)

    def _arguments(self) -> Any:
        """A copy of the arguments, for a module may change them."""
        return tree_map_only(torch.Tensor, lambda x: x.detach().clone(), self._given)

    def _traced(self) -> dict[Any, Array]:
        """The result of each op of the traced program."""
        results = {}

        class Recorder(torch.fx.Interpreter):  # type: ignore[misc]
            def run_node(self, node: Any) -> Any:
                result = super().run_node(node)
                if node.op == "call_function" and isinstance(result, torch.Tensor):
                    results[node] = _as_exported(result)
                return result

        with torch.no_grad():
            Recorder(self._program.exported_program.module()).run(
                *tree_leaves(self._arguments()), enable_io_processing=False
            )
        return results

    def _untraced(self, traced: Mapping[Any, Array]) -> str:
        """The first module that gives something which its traced ops do not."""
        own, calls = defaultdict(list), list[tuple[str, Any]]()
        for node, result in traced.items():
            for path, _ in node.meta.get("nn_module_stack", {}).values():
                own[path].append(result)

        def note(path: str, _: Any, given: Any, result: Any) -> None:
            calls.append((path, _new_in(result, given)))

        with ExitStack() as hooks:
            for path, part in self._module.named_modules():
                hooks.enter_context(part.register_forward_hook(partial(note, path)))
            self.expected()
        for path, results in calls:
            if any(all(_differ(x, each) for each in own[path]) for x in results):
                kind = type(self._module.get_submodule(path)).__name__
                return f"the tracing of {path or 'the module'} ({kind})"
        return ""


def _new_in(result: Any, given: Any) -> list[Array]:
    """The tensors that a module gives, without those that it merely hands on."""
    tensors = (x for x in tree_leaves(result) if isinstance(x, torch.Tensor))
    return [_as_exported(x) for x in tensors if all(x is not y for y in tree_leaves(given))]


def _as_exported(tensor: Any) -> Array:
    """A tensor as the model has it: a complex one has a last axis for its two parts."""
    return array(torch.view_as_real(tensor.resolve_conj()) if tensor.is_complex() else tensor)


def _differ(one: Array, other: Array) -> bool:
    if one.shape != other.shape or not is_inexact(one.dtype):
        return not np.array_equal(one, other)
    share = roundoff(one.dtype) * (_APART if one.itemsize > 2 else _APART_IN_HALVES)
    one, other = one.astype(np.float64), other.astype(np.float64)
    largest = abs(one).max(initial=0, where=np.isfinite(one))
    return not np.allclose(one, other, 0, share * largest, equal_nan=True)


def _place_of(node: Any) -> str:
    """The innermost module and the line of source that a traced op comes from, if known."""
    paths = [path for path, _ in node.meta.get("nn_module_stack", {}).values()]
    frames = [x.strip() for x in (node.meta.get("stack_trace") or "").splitlines() if "File " in x]
    module = f" of {paths[-1]}" if paths and paths[-1] else ""
    return f"{module} ({frames[-1]})" if frames else module
