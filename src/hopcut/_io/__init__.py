"""Reading and writing users' files. Knows nothing of models or RDKit."""
