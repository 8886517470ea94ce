"""Checks that take too long for the test suite."""
