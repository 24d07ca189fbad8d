"""What a backend needs to have installed, and which of that is bisected."""

import platform
from collections.abc import Sequence
from dataclasses import dataclass

from packaging.requirements import InvalidRequirement, Requirement
from packaging.utils import InvalidName, canonicalize_name

from opconform.backends.backend import Backend
from opconform.errors import UsageError
from opconform.releases.addresses import public

# As a companion it need not be the build with CUDA, which is twice as large.
_TENSORFLOW = "tensorflow-cpu" if platform.machine() == "x86_64" else "tensorflow"
_NNEF = ("nnef-tools", "nnef", "future", "six")

# By mode or by framework. The first is the one to bisect.
_NEEDS = {
    "caffe2": ("torch", "protobuf", "future", "six", "setuptools"),
    "jax": ("jax",),
    "keras:jax": ("keras", "jax"),
    "keras:tensorflow": ("keras", _TENSORFLOW),
    "keras:torch": ("keras", "torch"),
    "litert": ("ai-edge-litert", _TENSORFLOW),
    "nnef": (*_NNEF, "onnx"),
    "nnef:tensorflow": (*_NNEF, _TENSORFLOW),
    "onnxruntime": ("onnxruntime", "onnx"),
    "openvino": ("openvino", "onnx"),
    "tensorflow": ("tensorflow",),
    "torch": ("torch",),
    "torch:onnx": ("torch", "onnxscript", "onnx", "onnxruntime"),
}

# A build of a package has its name with these words, as onnxruntime-gpu and tf-nightly-cpu do.
_OF_A_BUILD = {
    *("aarch64", "azure", "cann", "cpu", "directml", "gpu", "intel", "macos", "migraphx"),
    *("nightly", "qnn", "rocm", "silicon", "training", "weekly"),
}
_SPELLINGS = {"onnxruntime-openvino": "onnxruntime", "ort": "onnxruntime", "tf": "tensorflow"}


@dataclass(frozen=True)
class Packages:
    """The packages to install. ``usual`` names the companions that the user did not ask for."""

    bisected: str
    companions: tuple[Requirement, ...]
    usual: tuple[str, ...]

    @property
    def pinned(self) -> set[str]:
        return {
            canonicalize_name(each.name)
            for each in self.companions
            if any(part.operator in ("==", "===") for part in each.specifier)
        }


def packages_for(backend: Backend, package: str | None, more: Sequence[str]) -> Packages:
    """The packages of a backend. One that the user names replaces the one it is a build of."""
    needs = list(_NEEDS.get(backend.mode) or _NEEDS.get(backend.framework, ()))
    if not needs and package is None:
        raise UsageError(f"name the package of {backend.name}'s runtime with --package")
    try:
        bisected = canonicalize_name(needs[0] if package is None else package, validate=True)
    except InvalidName:
        raise UsageError(f"--package takes the name of a package, not {package!r}") from None
    added = list(map(_requirement, more))
    names = [canonicalize_name(each.name) for each in added]
    if bisected in names:
        raise UsageError(f"--with cannot name {bisected}, which is the package being bisected")
    replaced = set(map(_original, (bisected, *names)))
    usual = tuple(n for n in (*(needs or ["onnx"]), "numpy") if _original(n) not in replaced)
    return Packages(bisected, (*map(Requirement, usual), *added), usual)


def _original(package: str) -> str:
    name = "-".join(word for word in package.split("-") if word not in _OF_A_BUILD)
    return _SPELLINGS.get(name, name)


def _requirement(text: str) -> Requirement:
    try:
        return Requirement(text)
    except InvalidRequirement:
        example = "a requirement such as numpy==1.26.4"
        raise UsageError(f"--with takes {example}, not {public(text)!r}") from None
