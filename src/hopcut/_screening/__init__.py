"""Predicting many molecules: on all cores, on a cluster, and shard by shard."""
