"""Layers and the one backbone that every named model configures. Knows nothing of files or RDKit."""
