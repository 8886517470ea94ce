"""One training loop, with its targets, splits and metrics. Knows nothing of molecules."""
