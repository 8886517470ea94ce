"""Fused aggregations: each has a plain-torch reference and a kernel. Knows nothing of layers."""
