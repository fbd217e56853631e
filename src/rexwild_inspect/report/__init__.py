"""From logs to tables, figures and a page."""
