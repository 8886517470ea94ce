"""Fused aggregations: a plain-torch reference and a CPU kernel for each. Knows nothing of layers."""
