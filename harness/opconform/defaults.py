"""The defaults that the command line shows and the Python API uses."""

CASES = 1000
GRAPHS = 250  # the cases of a motif
CHECKS = ("values", "inference", "invalid")
SEED = 0
SHARE = "usual"
TIMEOUT = 10.0
BACKENDS = ("tensorflow", "torch", "onnxruntime")
