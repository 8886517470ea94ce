"""Plain torch modules for your own training loop, on PyTorch Geometric's ``Data``.

They read what ``hopcut.transforms`` adds. docs/pyg.md shows each in use.
"""

from hopcut._pyg.convs import HopcutConv, KPGCNConv, KPGINConv, KPGINPlusConv, KPSAGEConv
from hopcut._pyg.models import SAGNN, build_model

__all__ = [
    "SAGNN",
    "HopcutConv",
    "KPGCNConv",
    "KPGINConv",
    "KPGINPlusConv",
    "KPSAGEConv",
    "build_model",
]
