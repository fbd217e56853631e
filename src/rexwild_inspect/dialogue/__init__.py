"""Samples to and from the core's values, and the calls to models."""
