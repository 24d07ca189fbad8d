"""The files that people and programs read, rendered from the record of a run."""
