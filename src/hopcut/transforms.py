"""PyTorch Geometric transforms that add the features which ``hopcut.nn`` reads.

They leave ``x``, ``edge_index`` and ``edge_attr`` as they were, and their results batch in PyG's
``DataLoader``. docs/pyg.md lists the attributes that they add.
"""

from hopcut._pyg.transforms import KHop, Substructures

__all__ = ["KHop", "Substructures"]
