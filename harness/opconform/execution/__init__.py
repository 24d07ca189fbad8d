"""Carrying out a run: planning its units of work, and spreading them over processes."""
