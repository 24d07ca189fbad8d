"""The backends on offer, as the harness sees them. Nothing here imports a framework."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field

from opconform.case import Presentation
from opconform.errors import UsageError, unknown


def _any_of(*patterns: str) -> re.Pattern[str]:
    return re.compile("|".join(patterns))


@dataclass(frozen=True)
class Backend:
    """One framework in one mode.

    Attributes:
        framework: Also the name of the extra that installs it.
        adapter: ``MODULE:CLASS`` in the worker package.
        unsupported: The messages by which the framework says that it has no such kernel.
            Exception types do not tell, and any other message is an ``error`` finding.
        boilerplate: The parts of its messages that say nothing about the case.
        presentations: The ways of passing an operand that differ from feeding it.
        environment: Defaults for the worker's environment.
    """

    name: str
    framework: str
    dialect: str
    adapter: str
    unsupported: re.Pattern[str]
    boilerplate: re.Pattern[str] | None = None
    presentations: tuple[Presentation, ...] = ()
    environment: Mapping[str, str] = field(default_factory=dict)

    @property
    def environment_defaults(self) -> dict[str, str]:
        # Results depend on how work is split between threads, and the jobs fill the cores anyway.
        return {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1", **self.environment}


# Python's and the frameworks' words for a call that does not fit a signature: the binding's fault.
MISUSE = _any_of(
    r"^NameError: ",
    r"^AttributeError: .* has no attribute",
    r"^TypeError: .*(unexpected keyword argument|required positional|positional arguments?\b)",
    r"^TypeError: .*(multiple values for|invalid combination of arguments|is not callable)",
    r"^TypeError: Too many arguments were given",
    r"^TypeError: \w+\(\): argument '\w+'.* must be",
)

BACKENDS = {
    backend.name: backend
    for backend in (
        Backend(
            name="tensorflow",
            framework="tensorflow",
            dialect="tensorflow",
            adapter=".tensorflow_eager:TensorFlowEager",
            unsupported=_any_of(
                r"Could not find device for node",
                r"Value for attr '\w+' of \w+ is not in the list of allowed values",
                r"Broadcast between \S+ and \S+ is not supported yet",
                r"The input data type is not supported",
            ),
            boilerplate=_any_of(r"\{\{function_node \S+\}\} ", r" name:$"),
            environment={"TF_CPP_MIN_LOG_LEVEL": "3"},
        ),
        Backend(
            name="torch",
            framework="torch",
            dialect="torch",
            adapter=".torch_eager:TorchEager",
            unsupported=_any_of(r"not implemented for '\w+'", r"does not support bool input"),
            presentations=(Presentation.TRANSPOSED, Presentation.STEPPED),
        ),
        Backend(
            name="onnxruntime",
            framework="onnxruntime",
            dialect="onnx",
            adapter=".onnx_runtime:OnnxRuntime",
            unsupported=_any_of(
                r"Could not find an implementation for",
                r"Type 'tensor\(\w+\)' of input parameter \(\w+\) of operator .* is invalid",
                r"MLDataType for: tensor\(\w+\) is not currently registered or supported",
                r"Dilation not supported for AutoPadType::SAME",
            ),
            boilerplate=_any_of(
                r"\[ONNXRuntimeError\] : \d+ : \w+ : ",
                r"Non-zero status code returned while running \w+ node\. Name:'' Status Message: ",
            ),
            presentations=(Presentation.CONSTANT,),
            # Telemetry starts a thread at import, which a forked child would wait for.
            environment={"ORT_DISABLE_TELEMETRY": "1"},
        ),
    )
}


def find_backend(name: str) -> Backend:
    if name.lower() not in BACKENDS:
        raise UsageError(unknown("backend", name, BACKENDS))
    return BACKENDS[name.lower()]


def interpreters(python: Mapping[str, object] | None) -> dict[str, str]:
    """Check the frameworks that a ``--python`` option names."""
    frameworks = {backend.framework for backend in BACKENDS.values()}
    for framework in python or {}:
        if framework.lower() not in frameworks:
            raise UsageError(unknown("framework", framework, sorted(frameworks)))
    return {framework.lower(): str(path) for framework, path in (python or {}).items()}
