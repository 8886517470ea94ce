"""Typed settings, and how a user's ``--set`` and ``--config`` become them."""
