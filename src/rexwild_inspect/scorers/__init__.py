"""Inspect scorers and metrics over the core."""
