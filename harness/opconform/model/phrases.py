"""The phrases in which a failure is told: in a defect's title, and to the author of a kernel."""

from opconform.model.traits import Magnitude
from opconform.model.triggers import BATCHED, BY, MAPPED, OPERAND, REVERSED, STATEFUL
from opconform.model.vocabulary import Form, Kind

# What a call does, by the kind of its failure.
KINDS = {
    Kind.CRASH: "crashes",
    Kind.TIMEOUT: "hangs",
    Kind.ERROR: "raises",
    Kind.SUPPORT_LOST: "is no longer supported",
    Kind.SHAPE: "returns the wrong shape",
    Kind.DTYPE: "returns the wrong dtype",
    Kind.VALUE: "returns wrong values",
    Kind.OVERWRITES_INPUT: "overwrites an input",
    Kind.ACCEPTS_INVALID: "accepts invalid input",
    Kind.STATIC_SHAPE: "infers a shape that its result does not have",
    Kind.STATIC_TYPE: "infers a type that its result does not have",
    Kind.ACCURACY: "loses accuracy",
    Kind.LATE_REJECTION: "rejects invalid input only when it runs",
    Kind.STATIC_IMPRECISE: "infers less than its inputs determine",
}
SYMPTOMS = {
    "nan->number": "returns a number instead of NaN",
    "nan->inf": "returns infinity instead of NaN",
    "number->nan": "returns NaN",
    "number->inf": "returns infinity instead of a number",
    "inf->number": "returns a number instead of infinity",
    "inf->nan": "returns NaN instead of infinity",
    "inf->inf": "returns the wrong infinity",
}
PATTERNS = {"plus": "is off by {}", "times": "returns {} times the result", "always": "returns {}"}
# What a failure needs, by the tag of its trigger.
TAGS = {
    "nan": "a NaN input",
    "inf": "an infinite input",
    "zero": "a zero",
    "empty": "an empty tensor",
    "constant": "a constant operand",
    "strided": "an input that is a view",
    "unknown-dim": "an unknown size",
    "unknown-rank": "an unknown rank",
    BATCHED: "other calls in its model",
    STATEFUL: "earlier calls in its process",
    # The details in which a graph differs from its motif.
    "absent-operand": "an optional operand left out",
    "also-returned": "an intermediate that is returned too",
    "constant-input": "a constant in place of an input",
    "constant-rank": "a constant of another rank",
    "constant-shape": "a constant of another shape",
    "equal-sizes": "equal sizes",
    "fed-constant": "an input in place of a constant",
    "input-rank": "an input of another rank",
    "input-shape": "an input that is broadcast",
    "later-op": "another op after it",
    "long-axis": "a longer axis",
    "no-op": "a step that changes nothing",
    "other-constant": "another value of a constant",
    "other-op": "a kindred op",
    "other-to": "another dtype",
    REVERSED: "operands the other way round",
    "second-consumer": "a value that another op reads too",
    "shared-operand": "one tensor for two operands",
    "size-one": "an axis of size one",
    "swapped-operands": "operands in the other order",
    "unshared-operand": "two tensors where the idiom has one",
    # The details of a derivative or a call form.
    "forward-inside": "forward mode inside",
    "forward-outside": "forward mode outside",
    "moved-together": "tied elements moved together",
    "stepped-out": "gaps in out",
    "transposed-out": "a transposed out",
    "view": "a view of the tensor that it writes to",
    "transposed-view": "the transpose of the tensor that it writes to",
    "last-axis": "the batch on the last axis",
    "inexact": "a value that the result's dtype rounds",
    "beyond-range": "a value beyond the result's dtype",
    "0-d": "a 0-d tensor",
}
# A call's name, by its form.
FORMS: dict[str, str] = {
    Form.VJP: "the gradient of {}",
    Form.JVP: "the forward-mode derivative of {}",
    Form.SECOND: "the second derivative of {}",
    Form.IN_PLACE: "{} in place",
    Form.OUT: "{} with out=",
    Form.ALIASED: "{} on overlapping tensors",
    Form.SCALAR: "{} of a Python number",
    Form.MIXED: "{} of mixed dtypes",
    Form.VMAP: "{} under vmap",
    Form.THREADS: "{} on several threads",
}
# What follows that name, by the start of a tag that names an operand.
OPERANDS = {BY: " by {}", MAPPED: " over {}", OPERAND: " ({})"}
VALUES = {
    Magnitude.ORDINARY: "values beyond 16 or below 1/16",
    Magnitude.LARGE: "large values",
    Magnitude.TINY: "tiny values",
    Magnitude.SMALLEST: "values near the smallest of the dtype",
    Magnitude.LARGEST: "values near the limits of the dtype",
}
