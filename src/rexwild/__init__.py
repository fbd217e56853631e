"""Inspect AI tasks on medical photographs: the public names, and the entry point that registers them."""
