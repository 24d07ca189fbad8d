"""Calling frameworks, each in a worker process."""
