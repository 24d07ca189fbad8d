"""Drawing cases: each is a pure function of spec, seed and index."""
