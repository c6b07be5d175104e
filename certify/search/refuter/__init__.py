"""Looking for values at which a claim fails."""
