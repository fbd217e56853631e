"""One short file a task; wiring only."""
