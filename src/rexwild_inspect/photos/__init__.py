"""Decoding, cleaning and altering photographs."""
