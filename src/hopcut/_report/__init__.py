"""Self-contained web pages: the report on a training run, and explanations."""
