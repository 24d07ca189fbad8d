"""How each case came out, and what changed from one run of it to another."""
