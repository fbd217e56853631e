"""Inspect solvers over the core."""
