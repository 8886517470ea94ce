"""The adapter between PyG's ``Data`` and the networks."""
