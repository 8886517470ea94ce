"""hopcut against Chemprop and trees, each with its defaults, on the same scaffold splits."""
