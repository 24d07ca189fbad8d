"""Checks a user's own kernel against an op or a fusion, from within the user's process."""
