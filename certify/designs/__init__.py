"""`certify.design`: certified facts and guarantees for a user's design matrix."""
