"""Checks a user's own kernel or export, from within the user's process."""
