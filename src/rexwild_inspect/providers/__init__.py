"""Inspect model providers."""
