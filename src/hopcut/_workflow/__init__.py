"""The user's jobs from end to end: a table in, a model or its predictions out."""
