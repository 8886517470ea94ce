"""Layers, and the networks that the named models configure. Knows nothing of files or RDKit."""
