"""The defaults that the command line shows and the Python API uses."""

CASES = 1000
OTHER_CASES = {"graphs": 250, "gradients": 400, "forms": 1000}  # of each subject of these checks
CHECKS = ("values", "inference", "invalid")
SEED = 0
SHARE = "usual"
TIMEOUT = 10.0
BACKENDS = ("tensorflow", "torch", "onnxruntime")
