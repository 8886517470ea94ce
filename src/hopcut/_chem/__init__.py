"""From molecules to graphs, with RDKit. Knows nothing of torch."""
