"""Reading specs: from YAML text to a checked `Spec`."""
