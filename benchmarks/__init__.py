"""hopcut timed beside its baselines: ``python -m benchmarks --help``."""
