"""The findings and the support that a team has accepted, and how a run stands against them."""
