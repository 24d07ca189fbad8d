"""Kernels as people write them, wrong and right, each with what it is meant to compute."""

from own_kernels import compiled, right, wrong
from own_kernels.entry import ENTRIES

__all__ = ["ENTRIES", "compiled", "right", "wrong"]
