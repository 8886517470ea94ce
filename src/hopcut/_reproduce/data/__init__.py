"""The benchmarks' data: from a folder, a generator or its public source."""
