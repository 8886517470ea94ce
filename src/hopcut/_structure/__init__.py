"""Features of a graph's shape, computed by numba on plain arrays. Knows nothing of torch."""
