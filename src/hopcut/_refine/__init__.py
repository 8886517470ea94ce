"""Colour refinement: what a kind of network can tell apart. Knows nothing of torch."""
