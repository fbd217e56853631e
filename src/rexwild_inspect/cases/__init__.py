"""Cases, differentials, interviews and concordance."""
