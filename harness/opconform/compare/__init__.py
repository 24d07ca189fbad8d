"""Judging what a backend returned against what the reference allows."""
