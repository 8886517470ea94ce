"""``hopcut reproduce``: published experiments as recipes, run on the ordinary training loop."""
