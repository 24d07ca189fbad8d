"""The NumPy reference of every op.

The op of ``specs/FAMILY/OP.yaml`` is the function OP of the module FAMILY, which defines it or
imports it from a module on a narrower topic. The other modules hold steps that ops share.

The names exported here are all that a user's own reference function needs.
"""

from opconform_reference.answer import Answer
from opconform_reference.precision import roundoff, widen
from opconform_reference.summation import Method, sum_of_products

__all__ = ["Answer", "Method", "roundoff", "sum_of_products", "widen"]
