"""The parts of `detection.py`: the tests that are compared, and the counts of what they catch."""
