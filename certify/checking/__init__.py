"""`certify.check`: deciding a user's line, by the prover and the refuter in turn."""
