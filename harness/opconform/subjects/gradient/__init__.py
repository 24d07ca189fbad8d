"""An op's derivatives as a subject. Their oracle is differences of the op's reference."""
