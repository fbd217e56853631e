"""Questions, trials, and reading a reply."""
