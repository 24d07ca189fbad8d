"""The op specs that ship with opconform, one folder per family."""
