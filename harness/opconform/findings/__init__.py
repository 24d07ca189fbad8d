"""From failed cases to findings: classifying, shrinking, storing and replaying them."""
