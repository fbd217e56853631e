"""Pure functions from a trial to trials: none where one doesn't apply, several for `circular`."""
