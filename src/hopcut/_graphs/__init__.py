"""Many graphs as a few flat arrays. Knows nothing of torch or RDKit."""
