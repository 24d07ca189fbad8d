"""The defaults that the command line shows and the Python API uses."""

CASES = 1000
MOST_CASES = 10**7  # that may be asked for, and that a record holds of one dtype
# Of each subject of these checks.
OTHER_CASES = {"graphs": 250, "gradients": 400, "forms": 1000, "scale": 64}
CHECKS = ("values", "inference", "invalid")
MEMORY = 5.25  # GiB for all large calls at a time, so that a run stays under 8 GB
SEED = 0
SHARE = "usual"
TIMEOUT = 10.0
BACKENDS = ("tensorflow", "torch", "onnxruntime")
