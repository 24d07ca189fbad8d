"""Runs the graphs of many calls side by side in one, since loading costs more than running."""

from collections.abc import Callable, Hashable, Sequence
from itertools import islice

from opconform.model.observation import Died, Hung, Observation, Returned
from opconform.worker.protocol import Call, Graph, Node

_MOST_ELEMENTS = 10_000


class Joiner:
    """Joins the calls of a batch that are likely to return, and runs the others alone.

    One call that raises spoils the whole graph. So a call is joined only if calls of its class
    have returned, and none has done otherwise.
    """

    def __init__(self, run: Callable[[Sequence[Call]], list[Observation]]) -> None:
        self._run = run
        self._returns: dict[Hashable, bool] = {}

    def attempt(self, calls: Sequence[Call]) -> tuple[list[Observation | None], Observation | None]:
        """Run the calls once, joined where that is likely to work: a `batching.Attempt`."""
        classes, found = [_class_of(call) for call in calls], dict[int, Observation]()
        end = len(calls)

        def alone(positions: list[int]) -> None:
            nonlocal end
            answers = self._run([calls[i] for i in positions])
            for i, observed in zip(positions, answers, strict=False):
                found[i], returned = observed, isinstance(observed, Returned)
                self._returns[classes[i]] = returned and self._returns.get(classes[i], True)
                if isinstance(observed, Died | Hung):
                    end = i + 1

        def waiting() -> list[int]:
            return [i for i in range(end) if i not in found]

        alone(sorted(classes.index(each) for each in set(classes) - self._returns.keys()))
        chosen = [i for i in waiting() if self._returns[classes[i]] and is_small(calls[i])]
        chosen = chosen if len(chosen) > 1 else []
        together = [calls[i] for i in chosen]
        whole = self._run([joined(together)])[0] if together else None
        if isinstance(whole, Returned):
            found.update(zip(chosen, parts_of(whole, together), strict=True))
        alone([i for i in waiting() if i not in chosen])
        # A call past the end will not be tried again, and it may be the one that spoiled the graph.
        return [found.get(i) for i in range(end)], whole if chosen and chosen[-1] < end else None


def _graph(call: Call) -> Graph:
    assert isinstance(call.program, Graph)
    return call.program


def _class_of(call: Call) -> Hashable:
    """What a runtime picks kernels by: the dtypes, the operators and their modes.

    Empty tensors are told apart too, since they raise where no others do.
    """
    tensors = (*call.inputs.values(), *call.values.values())
    parts = [tensor.dtype if tensor.array.size else f"empty {tensor.dtype}" for tensor in tensors]
    for node in _graph(call).nodes:
        parts.append(node.operator)
        parts += [value for value in node.attributes.values() if isinstance(value, str)]
    return tuple(parts)


def is_small(call: Call) -> bool:
    """Whether a call is small enough to join, as a joined graph has one call's time limit."""
    tensors = (*call.inputs.values(), *call.values.values())
    return sum(x.array.size for x in tensors) < _MOST_ELEMENTS


def parts_of(whole: Returned, calls: Sequence[Call]) -> list[Returned]:
    """The result of a joined graph, cut into those of its calls."""
    outputs, parts = iter(whole.outputs), []
    for position, call in enumerate(calls):
        prefix = _prefix(position)
        names = tuple(n.removeprefix(prefix) for n in whole.overwritten if n.startswith(prefix))
        parts.append(Returned(list(islice(outputs, len(_graph(call).outputs))), names))
    return parts


def _prefix(position: int) -> str:
    return f"case{position}_"


def joined(calls: Sequence[Call]) -> Call:
    """One call whose graph has those of all, side by side."""
    whole, constants, inputs = Graph([], [], [], []), {}, {}
    for position, call in enumerate(calls):
        prefix = _prefix(position)
        for part, own in zip(whole, _prefixed(_graph(call), prefix), strict=True):
            part += own  # type: ignore[operator]
        for name, tensor in call.values.items():
            constants[prefix + name] = tensor
        for name, tensor in call.inputs.items():
            inputs[prefix + name] = tensor
    return Call(whole, constants, inputs)


def _prefixed(graph: Graph, prefix: str) -> Graph:
    def names(given: list[str]) -> list[str]:
        return [name and prefix + name for name in given]  # an empty one leaves an input out

    nodes = [
        Node(
            operator,
            names(inputs),
            names(outputs),
            {k: _prefixed(v, prefix) if isinstance(v, Graph) else v for k, v in attributes.items()},
        )
        for operator, inputs, outputs, attributes in graph.nodes
    ]
    return Graph(nodes, names(graph.inputs), names(graph.outputs), graph.types)
