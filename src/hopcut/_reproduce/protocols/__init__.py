"""The ways in which the papers turn a network and data into figures."""
