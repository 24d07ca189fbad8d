"""Carrying out a run: its units of work, spread over processes."""
