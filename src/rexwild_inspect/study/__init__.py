"""Clinicians take the same tasks as the models, and label what models wrote."""
